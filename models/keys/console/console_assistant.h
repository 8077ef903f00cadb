#pragma once

#include "models/keys/console/command_help.h"
#include "models/keys/session/session.h"

#include <QHash>

namespace scoreline::inline keys {

class KeyCatalog;

struct Choices {
    /// Where the word that they replace starts in the line.
    qsizetype start = 0;
    /// In order, and quoted where they need it.
    QStringList words;
    /// There may be others: the search stopped at its limit, or was not allowed.
    bool isPartial = false;
};

/// Syntax hints and completion. It reads through a connection of its own, so it also works inside MULTI.
class ConsoleAssistant : public QObject {
    Q_OBJECT

public:
    static constexpr qsizetype mostChoices = 200;
    static constexpr int mostScanSteps = 20;

    explicit ConsoleAssistant(Session& views) : m_views(views) {}

    /// Its keys are offered too, where a short scan would miss them.
    void offerKeysOf(const KeyCatalog& catalog) { m_catalog = &catalog; }

    /// What to show after the line: the arguments still to come. It answers at once from what it knows, and
    /// asks the server for better.
    QString hintAfter(const QString& line);
    Task<CommandHelp> fetchHelp(QByteArray name);
    /// For the last word of the line: commands, subcommands, keys or keywords.
    Task<Choices> complete(QString line);

    Session& session();

signals:
    void hintsChanged();

private:
    Task<Choices> keysStartingWith(QByteArray start, bool onlySortedSets);
    [[nodiscard]] CommandHelp knownHelp(const QByteArray& name) const;

    Session& m_views;
    std::unique_ptr<Session> m_session;
    const KeyCatalog* m_catalog = nullptr;
    QHash<QByteArray, CommandHelp> m_help;
    bool m_serverHasDocs = true;
    QByteArray m_lastAsked;
    TaskSlot m_fetching;
};

} // namespace scoreline::inline keys
