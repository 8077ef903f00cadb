#include "models/keys/patterns/pattern_store.h"

#include "models/base/store/json_store.h"
#include "models/base/values/glob.h"
#include "models/keys/patterns/pattern_file.h"
#include "models/keys/patterns/recognition.h"

#include <QDir>
#include <QTemporaryDir>

namespace scoreline::inline keys {

/// Shared by the stores of all servers, and notifies them of changes.
class PatternSources : public QObject {
    Q_OBJECT

public:
    QString choicesPath;
    QList<Pattern> chosenNow;
    Pattern options;
    QList<Pattern> team;
    QList<Pattern> recorded;
    QList<Pattern> remembered;
    QList<Pattern> builtIn;

signals:
    void changed();
};

namespace {

Pattern withoutWriteSettings(Pattern pattern)
{
    pattern.role.reset();
    pattern.algorithm.reset();
    pattern.records.reset();
    pattern.allowsWrites.reset();
    return pattern;
}

bool hasNoSettings(const Pattern& pattern)
{
    return pattern == Pattern{.key = pattern.key,
                              .server = pattern.server,
                              .serverFingerprint = pattern.serverFingerprint};
}

/// Puts the changed pattern first, so that the latest choice wins.
void apply(QList<Pattern>& patterns, const Pattern& blank, const QStringList& otherFingerprints,
           const PatternStore::Change& change)
{
    const auto known = std::ranges::find_if(patterns, [&](const Pattern& pattern) {
        return pattern.key == blank.key && pattern.server == blank.server &&
               !otherFingerprints.contains(pattern.serverFingerprint);
    });
    Pattern pattern = known == patterns.end() ? blank : patterns.takeAt(known - patterns.begin());
    change(pattern);
    pattern.server = blank.server;
    pattern.serverFingerprint = blank.serverFingerprint;
    patterns.prepend(pattern);
    patterns.removeIf(hasNoSettings);
}

/// Also clears a setting in the choice that names no server, whose value would otherwise apply instead.
void clearSameSettings(Pattern& serverless, const PatternStore::Change& change)
{
    Pattern changed = serverless;
    change(changed);
    const auto follow = [&](auto Pattern::*setting) {
        if (!(changed.*setting)) {
            (serverless.*setting).reset();
        }
    };
    follow(&Pattern::unit);
    follow(&Pattern::limit);
    follow(&Pattern::window);
    follow(&Pattern::burst);
    follow(&Pattern::meaning);
    follow(&Pattern::maxMembers);
}

} // namespace

PatternStore::PatternStore(QString choicesPath) : m_sources(std::make_shared<PatternSources>())
{
    m_sources->choicesPath = std::move(choicesPath);
    for (const QFileInfo& file : QDir(":/resources/patterns").entryInfoList(QDir::Files, QDir::Name)) {
        m_sources->builtIn += readJsonFile(file.filePath(), patternFormat).value();
    }
    connect(m_sources.get(), &PatternSources::changed, this, &PatternStore::changed);
}

PatternStore::PatternStore(PatternStore& store, QString server)
    : m_sources(store.m_sources), m_server(store.m_server.value_or(std::move(server))),
      m_fingerprint(store.m_fingerprint), m_otherFingerprints(store.m_otherFingerprints)
{
    connect(m_sources.get(), &PatternSources::changed, this, &PatternStore::changed);
}

void PatternStore::identifyServer(const QString& fingerprint,
                                  const std::function<bool(const QString&)>& isAnother)
{
    QStringList others;
    for (const Pattern& pattern : m_sources->chosenNow + m_sources->remembered) {
        if (pattern.server == m_server && isAnother(pattern.serverFingerprint)) {
            others.append(pattern.serverFingerprint);
        }
    }
    m_fingerprint = fingerprint;
    if (std::exchange(m_otherFingerprints, others) != others) {
        emit changed();
    }
}

void PatternStore::setOptions(const Pattern& options)
{
    m_sources->options = options;
}

void PatternStore::addOptions(Pattern options)
{
    options.fillFrom(m_sources->options);
    m_sources->options = options;
}

void PatternStore::limitOptionsTo(const QByteArray& glob, const QString& server)
{
    m_sources->options.key = glob;
    m_sources->options.server = server;
}

Result<Done> PatternStore::loadTeamFile(const QString& path)
{
    return readJsonFile(path, patternFormat).map([this](const QList<Pattern>& patterns) {
        m_sources->team = patterns;
        return Done{};
    });
}

const Pattern& PatternStore::options() const
{
    return m_sources->options;
}

void PatternStore::setRecorded(const QList<Pattern>& patterns)
{
    m_sources->recorded = patterns;
}

Result<Done> PatternStore::loadChoices()
{
    return JsonStore(m_sources->choicesPath, patternFormat)
        .read()
        .map([this](const QList<Pattern>& patterns) {
            m_sources->remembered = patterns;
            return Done{};
        });
}

Pattern PatternStore::lookUp(const QByteArray& key) const
{
    Pattern found{.key = globForLiteral(key)};
    const auto fits = [&](const Pattern& pattern) {
        return !pattern.library && appliesHere(pattern) && globMatches(pattern.key, key);
    };
    const auto fillFromAll = [&](const QList<Pattern>& patterns) {
        for (const Pattern& pattern : patterns) {
            if (fits(pattern)) {
                found.fillFrom(pattern);
            }
        }
    };
    const PatternSources& sources = *m_sources;
    fillFromAll(sources.chosenNow);
    if (fits(sources.options)) {
        found.fillFrom(sources.options);
    }
    if (const auto team = std::ranges::find_if(sources.team, fits); team != sources.team.end()) {
        found.fillFrom(*team);
    }
    fillFromAll(sources.recorded);
    fillFromAll(rememberedHere());
    fillFromAll(sources.builtIn);
    return found;
}

QList<Pattern> PatternStore::declaredWithin(const QByteArray& glob) const
{
    QList<Pattern> declared;
    for (const Pattern& pattern : m_sources->chosenNow + m_sources->team + rememberedHere()) {
        if (!pattern.library && appliesHere(pattern) && pattern.key != glob &&
            globMatches(glob, pattern.key)) {
            declared.append(pattern);
        }
    }
    declared.append(lookUp(glob));
    declared.last().key = glob;
    return declared;
}

QList<QByteArray> PatternStore::limiterGlobs() const
{
    const PatternSources& sources = *m_sources;
    QList<QByteArray> globs;
    for (const Pattern& pattern : sources.chosenNow + QList{sources.options} + sources.team +
                                      sources.recorded + rememberedHere() + sources.builtIn) {
        const bool isLimiter = pattern.role == Role::Window || pattern.algorithm || pattern.limit ||
                               pattern.window || pattern.burst || pattern.timeField;
        if (isLimiter && !pattern.library && appliesHere(pattern) && !globs.contains(pattern.key)) {
            globs.append(pattern.key);
        }
    }
    return globs;
}

std::optional<Pattern> PatternStore::suggestionFor(const QByteArray& key) const
{
    for (const Pattern& pattern : std::as_const(m_sources->remembered)) {
        const bool isUnsure = !pattern.server || (pattern.server == m_server && !appliesHere(pattern));
        if (isUnsure && globMatches(pattern.key, key) && pattern != withoutWriteSettings(pattern)) {
            return pattern;
        }
    }
    return std::nullopt;
}

QList<Pattern> PatternStore::libraryCandidates(const QByteArray& key) const
{
    QList<Pattern> candidates;
    for (const QList<Pattern>* source : {&m_sources->team, &m_sources->builtIn}) {
        for (const Pattern& rule : *source) {
            if (const std::optional<Pattern> fitted =
                    appliesHere(rule) ? expandPatternFor(rule, key) : std::nullopt) {
                candidates.append(*fitted);
            }
        }
    }
    std::stable_partition(candidates.begin(), candidates.end(),
                          [](const Pattern& candidate) { return !candidate.library->isNamespaceOnly; });
    return candidates;
}

Pattern PatternStore::latestChoiceFor(const QByteArray& key) const
{
    const QList<Pattern> choices = rememberedHere();
    const auto latest =
        std::ranges::find_if(choices, [&](const Pattern& pattern) { return globMatches(pattern.key, key); });
    return choiceFor(latest != choices.end() ? latest->key : globForLiteral(key));
}

QList<Pattern> PatternStore::choicesForTeamFile() const
{
    const QList<Pattern> remembered = rememberedHere();
    QList<Pattern> choices;
    for (const Pattern& listed : remembered) {
        Pattern choice{.key = listed.key};
        for (const Pattern& other : remembered) {
            if (other.key == choice.key || globMatches(other.key, choice.key)) {
                choice.fillFrom(other);
            }
        }
        if (!hasNoSettings(choice) && !choices.contains(choice)) {
            choices.append(choice);
        }
    }
    // A longer glob is taken to be the narrower one, and must come first to be reached at all.
    std::stable_sort(choices.begin(), choices.end(),
                     [](const Pattern& a, const Pattern& b) { return a.key.size() > b.key.size(); });
    return choices;
}

Pattern PatternStore::choiceFor(const QByteArray& glob) const
{
    Pattern choice{.key = glob};
    for (const Pattern& pattern : m_sources->chosenNow + rememberedHere()) {
        if (pattern.key == glob && appliesHere(pattern)) {
            choice.fillFrom(pattern);
        }
    }
    return choice;
}

Result<Done> PatternStore::choose(const QByteArray& glob, const Change& change)
{
    return changeChoices([&] {
        for (Pattern& pattern : m_sources->remembered) {
            if (!pattern.server && pattern.key == glob) {
                clearSameSettings(pattern, change);
            }
        }
        const Pattern blank{.key = glob, .server = m_server, .serverFingerprint = m_fingerprint};
        apply(m_sources->chosenNow, blank, m_otherFingerprints, change);
        apply(m_sources->remembered, blank, m_otherFingerprints, change);
    });
}

Result<Done> PatternStore::forget(const QByteArray& glob)
{
    const auto isForgotten = [&](const Pattern& pattern) {
        return pattern.key == glob && appliesHere(pattern);
    };
    return changeChoices([&] {
        m_sources->chosenNow.removeIf(isForgotten);
        m_sources->remembered.removeIf(isForgotten);
    });
}

bool PatternStore::appliesHere(const Pattern& pattern) const
{
    return !pattern.server ||
           (pattern.server == m_server && !m_otherFingerprints.contains(pattern.serverFingerprint));
}

QList<Pattern> PatternStore::rememberedHere() const
{
    QList<Pattern> here;
    for (const Pattern& pattern : std::as_const(m_sources->remembered)) {
        if (appliesHere(pattern)) {
            here.append(pattern.server ? pattern : withoutWriteSettings(pattern));
        }
    }
    return here;
}

Result<Done> PatternStore::changeChoices(const std::function<void()>& change)
{
    bool isApplied = false;
    const auto applyToFile = [&](QList<Pattern>& stored) {
        // Another program may have saved choices of its own.
        m_sources->remembered = stored;
        change();
        stored = m_sources->remembered;
        isApplied = true;
    };
    Result<Done> saved = withoutValue(JsonStore(m_sources->choicesPath, patternFormat).change(applyToFile));
    if (!isApplied) {
        change();
    }
    emit m_sources->changed();
    return saved;
}

std::shared_ptr<PatternStore> temporaryPatterns()
{
    struct Holder {
        QTemporaryDir folder;
        PatternStore book{folder.filePath("patterns.json")};
    };
    const auto holder = std::make_shared<Holder>();
    return {holder, &holder->book};
}

} // namespace scoreline::inline keys

#include "pattern_store.moc"
