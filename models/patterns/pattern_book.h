#pragma once

#include "models/patterns/pattern.h"

#include <QObject>

namespace scoreline {

/// Every source of patterns. For each setting of a key, the first source that has it wins:
/// choices made since the start, command-line options, the team's file, remembered choices, built-in files.
/// Within the team's file, only the first matching pattern counts.
class PatternBook : public QObject {
    Q_OBJECT

public:
    using Change = std::function<void(Pattern&)>;

    /// Choices are remembered in the file `choicesPath`.
    explicit PatternBook(QString choicesPath);

    void setOptions(const Pattern& options) { m_options = options; }
    Result<Done> loadTeamFile(const QString& path);
    /// If this fails, the file is never written to, and choices last until the program ends.
    Result<Done> loadChoices();

    [[nodiscard]] Pattern lookUp(const QByteArray& key) const;
    /// The libraries' patterns whose globs fit the key, made concrete for it. The team's come first.
    [[nodiscard]] QList<Pattern> libraryCandidates(const QByteArray& key) const;
    /// The user's latest choice whose glob matches the key, or an empty one for the key alone.
    [[nodiscard]] Pattern latestChoiceFor(const QByteArray& key) const;
    /// What the user chose for exactly this glob.
    [[nodiscard]] Pattern choiceFor(const QByteArray& glob) const;
    /// The user's choices for a file in which the first match wins: each also has what wider ones give its
    /// keys.
    [[nodiscard]] QList<Pattern> choicesForATeam() const;

    /// Changes the user's choice for a glob. It holds even if the error says that it could not be saved.
    Result<Done> choose(const QByteArray& glob, const Change& change);

signals:
    void changed();

private:
    QString m_choicesPath;
    QList<Pattern> m_chosenNow;
    Pattern m_options;
    QList<Pattern> m_team;
    QList<Pattern> m_remembered;
    QList<Pattern> m_builtIn;
};

} // namespace scoreline
