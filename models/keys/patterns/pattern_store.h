#pragma once

#include "models/keys/patterns/pattern.h"

#include <QObject>

#include <memory>

namespace scoreline::inline keys {

class PatternSources;

/// Every source of patterns, as one server sees them. For each setting of a key, the first source that has it
/// wins: choices made since the start, command-line options, the team's file, remembered choices, built-in
/// files. Within the team's file, only the first matching pattern counts.
///
/// A choice is remembered with its server. If it names no server, only its settings for reading apply, and
/// those that would permit a write are only suggested.
class PatternStore : public QObject {
    Q_OBJECT

public:
    using Change = std::function<void(Pattern&)>;

    /// Choices are remembered in the file `choicesPath`. Those made through this store apply to every server
    /// until the program ends.
    explicit PatternStore(QString choicesPath);

    /// The same sources, for one server.
    PatternStore(PatternStore& store, QString server);

    /// For a server whose address differs at each start.
    void setServer(const QString& name) { m_server = name; }

    /// Sets which server is at the address now. Choices made for another server there no longer apply.
    void identifyServer(const QString& fingerprint, const std::function<bool(const QString&)>& isAnother);

    void setOptions(const Pattern& options);
    [[nodiscard]] const Pattern& options() const;
    /// Adds settings to the options, for all keys.
    void addOptions(Pattern options);
    /// From now on, the options apply only to the keys that match the glob, on that server.
    void limitOptionsTo(const QByteArray& glob, const QString& server);
    Result<Done> loadTeamFile(const QString& path);
    /// The descriptions that came with a recording. They rank below the team's file.
    void setRecorded(const QList<Pattern>& patterns);

    /// If this fails, the file is never written to, and choices last until the program ends.
    Result<Done> loadChoices();

    /// What has been declared about the key.
    [[nodiscard]] Pattern lookUp(const QByteArray& key) const;

    /// What the user has declared about the keys of a glob: for narrower globs, and then for all of them.
    [[nodiscard]] QList<Pattern> declaredWithin(const QByteArray& glob) const;

    /// The globs that are described as rate limiters, in the order in which they apply.
    [[nodiscard]] QList<QByteArray> limiterGlobs() const;

    /// A remembered choice for the key that may or may not be about this server, if it has a role, records or
    /// a rule for writes.
    [[nodiscard]] std::optional<Pattern> suggestionFor(const QByteArray& key) const;

    /// The library patterns whose globs match the key, expanded for it. The team's come first, and whole
    /// namespaces last.
    [[nodiscard]] QList<Pattern> libraryCandidates(const QByteArray& key) const;

    /// The user's latest choice whose glob matches the key, or an empty one for the key alone.
    [[nodiscard]] Pattern latestChoiceFor(const QByteArray& key) const;

    /// What the user chose for exactly this glob.
    [[nodiscard]] Pattern choiceFor(const QByteArray& glob) const;

    /// The user's choices for a team file, where the first match wins: each includes the settings of wider
    /// globs. They name no server.
    [[nodiscard]] QList<Pattern> choicesForTeamFile() const;

    /// Changes the user's choice for a glob. It takes effect even if saving fails.
    Result<Done> choose(const QByteArray& glob, const Change& change);

    /// Drops the choice for a glob, and the suggestion for it.
    Result<Done> forget(const QByteArray& glob);

signals:
    void changed();

private:
    [[nodiscard]] bool appliesHere(const Pattern& pattern) const;
    [[nodiscard]] QList<Pattern> rememberedHere() const;
    Result<Done> changeChoices(const std::function<void()>& change);

    std::shared_ptr<PatternSources> m_sources;
    std::optional<QString> m_server;
    QString m_fingerprint;
    /// The fingerprints in the choices that belong to other servers at the same address.
    QStringList m_otherFingerprints;
};

/// A store whose choices end with it.
std::shared_ptr<PatternStore> temporaryPatterns();

} // namespace scoreline::inline keys
