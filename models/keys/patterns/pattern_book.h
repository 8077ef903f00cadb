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
/// A choice is remembered with its server. Of one that names no server, only the settings for reading apply;
/// what would permit a write is a suggestion.
class PatternBook : public QObject {
    Q_OBJECT

public:
    using Change = std::function<void(Pattern&)>;

    /// Choices are remembered in the file `choicesPath`. Those made through this book hold for every server
    /// until the program ends.
    explicit PatternBook(QString choicesPath);

    /// The same sources, for one server.
    PatternBook(PatternBook& book, QString server);

    /// For a server whose address differs at each start.
    void setServer(const QString& name) { m_server = name; }

    /// Says which server stands behind the address now. Choices for another one there no longer hold.
    void identifyServer(const QString& fingerprint, const std::function<bool(const QString&)>& isAnother);

    void setOptions(const Pattern& options);
    /// From now on, the options hold only for the keys that match the glob, on that server.
    void limitOptionsTo(const QByteArray& glob, const QString& server);
    Result<Done> loadTeamFile(const QString& path);

    /// If this fails, the file is never written to, and choices last until the program ends.
    Result<Done> loadChoices();

    /// What has been declared about the key.
    [[nodiscard]] Pattern lookUp(const QByteArray& key) const;

    /// A remembered choice for the key that may or may not be about this server, if it has a role, records or
    /// a rule for writes.
    [[nodiscard]] std::optional<Pattern> suggestionFor(const QByteArray& key) const;

    /// The libraries' patterns whose globs fit the key, made concrete for it. The team's come first, and
    /// whole namespaces last.
    [[nodiscard]] QList<Pattern> libraryCandidates(const QByteArray& key) const;

    /// The user's latest choice whose glob matches the key, or an empty one for the key alone.
    [[nodiscard]] Pattern latestChoiceFor(const QByteArray& key) const;

    /// What the user chose for exactly this glob.
    [[nodiscard]] Pattern choiceFor(const QByteArray& glob) const;

    /// The user's choices for a file in which the first match wins: each also has what wider ones give its
    /// keys. They name no server.
    [[nodiscard]] QList<Pattern> choicesForATeam() const;

    /// Changes the user's choice for a glob. It holds even if the error says that it could not be saved.
    Result<Done> choose(const QByteArray& glob, const Change& change);

    /// Drops the choice for a glob, and the suggestion for it.
    Result<Done> forget(const QByteArray& glob);

signals:
    void changed();

private:
    [[nodiscard]] bool holdsHere(const Pattern& pattern) const;
    [[nodiscard]] QList<Pattern> rememberedHere() const;
    Result<Done> changeChoices(const std::function<void()>& change);

    std::shared_ptr<PatternSources> m_sources;
    std::optional<QString> m_server;
    QString m_fingerprint;
    /// Those in the choices that are of other servers behind the same address.
    QStringList m_otherFingerprints;
};

} // namespace scoreline::inline keys
