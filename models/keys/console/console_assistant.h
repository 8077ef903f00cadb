#pragma once

#include "models/keys/console/command_help.h"
#include "models/keys/session/session.h"

#include <QHash>

namespace scoreline::inline keys {

class KeyCatalog;

struct Suggestions {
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
    static constexpr qsizetype maxChoices = 200;
    static constexpr int maxScanSteps = 20;

    explicit ConsoleAssistant(Session& views) : m_views(views) {}

    /// Also offers the catalog's keys, which a short scan may miss.
    void offerKeysOf(const KeyCatalog& catalog) { m_catalog = &catalog; }
    /// Also offers these keys, which need not exist yet.
    void offerKeys(const QList<QByteArray>& keys) { m_plannedKeys = keys; }

    /// The hint after the line: the remaining arguments. Returns at once from cached or built-in help, and
    /// asks the server for better help.
    QString hintAfter(const QString& line);
    Task<CommandHelp> fetchHelp(QByteArray name);
    /// For the last word of the line: commands, subcommands, keys or keywords.
    Task<Suggestions> complete(QString line);

    Session& session();

signals:
    void hintsChanged();

private:
    Task<Suggestions> keysStartingWith(QByteArray start, bool onlySortedSets);
    [[nodiscard]] CommandHelp knownHelp(const QByteArray& name) const;

    Session& m_views;
    std::unique_ptr<Session> m_session;
    const KeyCatalog* m_catalog = nullptr;
    QList<QByteArray> m_plannedKeys;
    QHash<QByteArray, CommandHelp> m_help;
    bool m_serverHasDocs = true;
    QByteArray m_lastAsked;
    TaskSlot m_fetching;
};

} // namespace scoreline::inline keys
