#include "models/patterns/pattern_book.h"

#include "models/core/glob.h"
#include "models/patterns/pattern_file.h"

#include "models/patterns/recognition.h"

#include <QDir>
#include <QFile>

namespace scoreline {
namespace {

void fillFromAll(Pattern& found, const QList<Pattern>& patterns, const QByteArray& key)
{
    for (const Pattern& pattern : patterns) {
        if (!pattern.library && globMatches(pattern.key, key)) {
            found.fillFrom(pattern);
        }
    }
}

/// Puts the changed pattern first, so that the latest choice wins, and drops it if it says nothing.
void apply(QList<Pattern>& patterns, const QByteArray& glob, const PatternBook::Change& change)
{
    const auto known = std::find_if(patterns.begin(), patterns.end(),
                                    [&](const Pattern& pattern) { return pattern.key == glob; });
    const Pattern blank{.key = glob};
    Pattern pattern = known == patterns.end() ? blank : patterns.takeAt(known - patterns.begin());
    change(pattern);
    if (pattern != blank) {
        patterns.prepend(pattern);
    }
}

} // namespace

PatternBook::PatternBook(QString choicesPath) : m_choicesPath(std::move(choicesPath))
{
    for (const QFileInfo& file : QDir(":/resources/patterns").entryInfoList(QDir::Files, QDir::Name)) {
        m_builtIn += readPatternFile(file.filePath()).value();
    }
}

Result<Done> PatternBook::loadTeamFile(const QString& path)
{
    return readPatternFile(path).map([this](const QList<Pattern>& patterns) {
        m_team = patterns;
        return Done{};
    });
}

Result<Done> PatternBook::loadChoices()
{
    if (!QFile::exists(m_choicesPath)) {
        return Done{};
    }
    return readPatternFile(m_choicesPath).map([this](const QList<Pattern>& patterns) {
        m_remembered = patterns;
        return Done{};
    });
}

Pattern PatternBook::lookUp(const QByteArray& key) const
{
    Pattern found{.key = globForLiteral(key)};
    fillFromAll(found, m_chosenNow, key);
    found.fillFrom(m_options);
    const auto team = std::find_if(m_team.begin(), m_team.end(), [&](const Pattern& pattern) {
        return !pattern.library && globMatches(pattern.key, key);
    });
    if (team != m_team.end()) {
        found.fillFrom(*team);
    }
    fillFromAll(found, m_remembered, key);
    fillFromAll(found, m_builtIn, key);
    return found;
}

QList<Pattern> PatternBook::libraryCandidates(const QByteArray& key) const
{
    QList<Pattern> candidates;
    for (const QList<Pattern>* source : {&m_team, &m_builtIn}) {
        for (const Pattern& rule : *source) {
            if (const std::optional<Pattern> fitted = fittedTo(rule, key)) {
                candidates.append(*fitted);
            }
        }
    }
    return candidates;
}

Pattern PatternBook::latestChoiceFor(const QByteArray& key) const
{
    const auto latest = std::find_if(m_remembered.begin(), m_remembered.end(),
                                     [&](const Pattern& pattern) { return globMatches(pattern.key, key); });
    return choiceFor(latest != m_remembered.end() ? latest->key : globForLiteral(key));
}

QList<Pattern> PatternBook::choicesForATeam() const
{
    QList<Pattern> choices = m_remembered;
    for (Pattern& choice : choices) {
        choice = {.key = choice.key};
        for (const Pattern& other : m_remembered) {
            if (other.key == choice.key || globMatches(other.key, choice.key)) {
                choice.fillFrom(other);
            }
        }
    }
    // A longer glob is taken to be the narrower one, and must come first to be reached at all.
    std::stable_sort(choices.begin(), choices.end(),
                     [](const Pattern& a, const Pattern& b) { return a.key.size() > b.key.size(); });
    return choices;
}

Pattern PatternBook::choiceFor(const QByteArray& glob) const
{
    Pattern choice{.key = glob};
    for (const Pattern& pattern : m_chosenNow + m_remembered) {
        if (pattern.key == glob) {
            choice.fillFrom(pattern);
        }
    }
    return choice;
}

Result<Done> PatternBook::choose(const QByteArray& glob, const Change& change)
{
    // Read again first, because another window may have saved choices of its own.
    const Result<Done> loaded = loadChoices();
    apply(m_chosenNow, glob, change);
    apply(m_remembered, glob, change);
    emit changed();
    return loaded.and_then([this](Done) { return writePatternFile(m_choicesPath, m_remembered); });
}

} // namespace scoreline
