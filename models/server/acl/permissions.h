#pragma once

#include "models/server/acl/acl_rules.h"
#include "models/server/redis/client.h"

#include <QDeadlineTimer>
#include <QSet>

namespace scoreline::inline server {

/// What a connection's user is known not to be allowed. It learns from refusals, and asks where the server
/// tells. It never writes to find out, and forgets all at a reconnect.
class Permissions : public QObject {
    Q_OBJECT

public:
    explicit Permissions(Client& client);

    /// Fails if one of these is known to be refused on this key, and names all that is missing.
    /// Read-only mode is no refusal, because the user can leave it.
    [[nodiscard]] Result<Done> check(const QList<Needs>& actions, const QByteArray& key) const;
    /// Asks about every deed on this key. It sends nothing while writes are off, or if the server would not
    /// tell the last time.
    Task<Done> ask(QByteArray key, Needs all);
    void forget();
    /// Why a key's size could not be read, to follow "unknown: ". No rule helps where the command was
    /// removed.
    [[nodiscard]] QString memoryObstacle() const;

    // For reads that are repeated. They work as the client's calls do, but keep the ACL log quiet: routine
    // work is given a recent refusal again, and an optional command is asked about before it is sent.
    Task<Reply> look(Command command);
    Task<QList<Reply>> lookAll(QList<Command> commands);
    Task<QList<Result<Reply>>> lookEach(QList<Command> commands);
    Task<QList<NodeReply>> lookAtEveryPrimary(Command command);

signals:
    /// What check() says may be different now.
    void changed();
    /// It is time to ask again.
    void forgotten();

private:
    struct Refusal {
        Error reason;
        QDeadlineTimer stands;
    };

    void learn(const Command& command, const Error& reason);
    void hold(const QByteArray& subject, const Error& reason);
    std::optional<Error> standingRefusal(const Command& command, Origin origin);
    Task<Done> askAboutOptional(Command command, Origin origin);
    [[nodiscard]] QStringList lackingRules(const Needs& needs) const;

    Client& m_client;
    /// By rule name.
    QHash<QByteArray, Error> m_refusedCommands;
    /// In each list, at least one key may not be written.
    QList<QList<QByteArray>> m_refusedKeys;
    /// By `+command` or `~key`.
    QHash<QByteArray, Refusal> m_refusedReads;
    /// The server's last answer holds for this key alone, because a selector can tie commands to keys.
    QByteArray m_askedKey;
    QSet<QByteArray> m_deniedOnAskedKey;
    QSet<QByteArray> m_optionalToSend;
    bool m_answersScripts = true;
    bool m_answersDryRuns = true;
    bool m_wasConnected;
};

} // namespace scoreline::inline server
