#include "models/patterns/pattern_book.h"

#include "models/core/glob.h"
#include "models/patterns/pattern_file.h"

#include <QFile>

namespace scoreline {
namespace {

void fillFromAll(Pattern& found, const QList<Pattern>& patterns, const QByteArray& key)
{
    for (const Pattern& pattern : patterns) {
        if (globMatches(pattern.key, key)) {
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

PatternBook::PatternBook(QString choicesPath)
    : m_choicesPath(std::move(choicesPath)),
      m_builtIn(readPatternFile(":/resources/patterns/practice.json").value())
{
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
    const auto team = std::find_if(m_team.begin(), m_team.end(),
                                   [&](const Pattern& pattern) { return globMatches(pattern.key, key); });
    if (team != m_team.end()) {
        found.fillFrom(*team);
    }
    fillFromAll(found, m_remembered, key);
    fillFromAll(found, m_builtIn, key);
    return found;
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
