#pragma once

#include "models/server/acl/acl_requirements.h"
#include "models/server/redis/client.h"

#include <QSet>

namespace scoreline::inline server {

/// What a connection's user is known to be denied. It learns from denials, and queries the server where that
/// is supported. It never writes to find out, and forgets everything at a reconnect.
class Permissions : public QObject {
    Q_OBJECT

public:
    explicit Permissions(Client& client);

    /// Fails if one of these actions is known to be denied on this key, and names all the missing rules.
    /// Read-only mode is not a denial, because the user can switch it off.
    [[nodiscard]] Result<Done> check(const QList<AclRequirements>& actions, const QByteArray& key) const;
    /// Queries the permissions for every action on this key. It sends nothing while writes are off, or if the
    /// server could not answer the last time.
    Task<Done> ask(QByteArray key, AclRequirements all);
    void forget();
    /// True if this read was denied when it was last sent. The name is in the form of Command::name().
    [[nodiscard]] bool isReadDenied(const QByteArray& commandName) const;
    /// The same, until it is time to try again.
    [[nodiscard]] bool isReadDeniedRecently(const QByteArray& commandName) const;
    /// Why a key's size could not be read, to follow "unknown: ". A removed command has no rule.
    [[nodiscard]] QString memoryUnknownReason() const;

    // For repeated reads. They work like the client's calls, but keep the ACL log quiet: routine work gets a
    // recent denial from the cache, and an optional command is checked with ACL DRYRUN before it is sent.
    Task<Reply> read(Command command);
    Task<QList<Reply>> readAll(QList<Command> commands);
    Task<QList<Result<Reply>>> readEach(QList<Command> commands);
    Task<QList<NodeReply>> readEveryPrimary(Command command);

signals:
    /// The result of check() may have changed.
    void changed();
    /// The known denials were cleared, so call ask() again.
    void forgotten();

private:
    struct Denial {
        Error reason;
        QDeadlineTimer expiry;
    };

    void learn(const Command& command, const Error& reason);
    void cacheDenial(const QByteArray& subject, const Error& reason);
    std::optional<Error> cachedDenial(const Command& command, Origin origin);
    Task<Done> checkOptional(Command command, Origin origin);
    [[nodiscard]] QStringList missingRules(const AclRequirements& needs) const;

    Client& m_client;
    /// By rule name.
    QHash<QByteArray, Error> m_deniedCommands;
    /// In each list, writing to at least one key is denied.
    QList<QList<QByteArray>> m_deniedKeys;
    /// By `+command` or `~key`.
    QHash<QByteArray, Denial> m_deniedReads;
    /// The server's last answer applies only to this key, because a selector can tie commands to keys.
    QByteArray m_askedKey;
    QSet<QByteArray> m_deniedOnAskedKey;
    QSet<QByteArray> m_optionalToSend;
    bool m_answersScripts = true;
    bool m_answersDryRuns = true;
    bool m_wasConnected;
};

} // namespace scoreline::inline server
