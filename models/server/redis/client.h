#pragma once

#include "models/base/async/task_slot.h"
#include "models/server/redis/command_log.h"
#include "models/server/redis/endpoint.h"
#include "models/server/redis/policy.h"

#include <QDeadlineTimer>
#include <QObject>

namespace scoreline::inline server {

class Router;

struct ServerIdentity {
    /// "Redis 7.0.15"
    [[nodiscard]] QString text() const;

    bool operator==(const ServerIdentity&) const = default;

    QString product;
    QString version;
    /// If so, the keys of one command or script must share a slot.
    bool isCluster = false;
    bool isReplica = false;
    /// The nodes that hold the keys, as they are announced: one, unless this is a cluster.
    QList<NodeAddress> primaries;
    /// False if a cluster does not let this user list its nodes. SCAN then covers only those met so far.
    bool knowsAllPrimaries = true;
};

struct NodeReply {
    NodeAddress node;
    Result<Reply> outcome;
};

/// The only door to Redis. It applies the policy, logs in, logs what it sends, and connects again when the
/// next command needs it. It never sends a write a second time unless the server said that it did not run.
///
/// On a cluster each command goes to the node of its first key, and SCAN walks all primaries in turn.
class Client : public QObject {
    Q_OBJECT

public:
    enum class State { Idle, Connecting, Connected, Failed };

    Client(Login login, Policy policy, QObject* parent = nullptr);
    Q_DISABLE_COPY_MOVE(Client)
    ~Client() override;

    /// Logs in, unless it has already.
    Task<Done> open();
    /// An error reply fails the task.
    Task<Reply> call(Command command);
    /// One round trip. Any error reply fails the task.
    Task<QList<Reply>> callAll(QList<Command> commands);
    /// One round trip. Each command has its own outcome; the task fails only with the connection.
    Task<QList<Result<Reply>>> callEach(QList<Command> commands);
    /// An error reply is handed back in the server's own words.
    Task<Reply> callVerbatim(Command command);
    /// For what each node has for itself: INFO, CONFIG, CLIENT, keyspace events.
    Task<QList<NodeReply>> callEveryPrimary(Command command);
    /// Finds a dead connection, a changed role and a changed cluster. It needs no permission.
    Task<Done> checkHealth();

    /// Ends the connection and fails what waits on it. The next command connects anew.
    void hangUp();
    /// Lets the next command connect at once, even after a refused login.
    void retryNow();
    void setReadOnly(bool readOnly);
    /// From the next connection on.
    void setTimeout(std::chrono::milliseconds timeout) { m_login.timeout = timeout; }

    [[nodiscard]] State state() const { return m_state; }
    /// Why the last connection ended or could not be made. While connected it is nothing, unless the server
    /// turns commands away for now: it is loading, busy, or a cluster that is down.
    [[nodiscard]] const std::optional<Error>& failure() const { return m_failure; }
    [[nodiscard]] const Login& login() const { return m_login; }
    [[nodiscard]] const Endpoint& endpoint() const { return m_login.endpoint; }
    [[nodiscard]] const Policy& policy() const { return m_policy; }
    [[nodiscard]] const ServerIdentity& server() const;
    /// The primary that holds this key, as far as it is known.
    [[nodiscard]] std::optional<NodeAddress> nodeOf(const QByteArray& key) const;
    [[nodiscard]] CommandLog& log() { return m_log; }

signals:
    /// The state or the failure.
    void stateChanged();
    void policyChanged();
    /// What server() reports: after a failover, for one.
    void serverChanged();
    /// The server's ACL turned this command away.
    void forbidden(const scoreline::Command& command, const scoreline::Error& reason);
    /// Something was published on a channel that this connection has subscribed to.
    void messageReceived(const QByteArray& channel, const QByteArray& message);

private:
    void settle(const Result<Done>& outcome);
    void followServer();
    Result<Reply> outcomeOf(Reply reply, const Command& command);
    void setHindrance(std::optional<Error> hindrance);

    Login m_login;
    Policy m_policy;
    CommandLog m_log;
    State m_state = State::Idle;
    std::optional<Error> m_failure;
    std::unique_ptr<Router> m_router;
    QList<Completion<Done>> m_waitingForLogin;
    QDeadlineTimer m_nextAttempt;
    std::chrono::milliseconds m_retryDelay{};
    TaskSlot m_loggingIn;
};

} // namespace scoreline::inline server
