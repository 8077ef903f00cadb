#pragma once

#include "models/base/async/task_slot.h"
#include "models/server/redis/command_log.h"
#include "models/server/redis/endpoint.h"
#include "models/server/redis/policy.h"
#include "models/server/redis/read_budget.h"

#include <QDeadlineTimer>

namespace scoreline::inline server {

class Router;

struct ServerIdentity {
    /// "Redis 7.0.15"
    [[nodiscard]] QString text() const;

    bool operator==(const ServerIdentity&) const = default;

    QString product;
    QString version;
    /// In a cluster, the keys of one command or script must share a slot.
    bool isCluster = false;
    bool isReplica = false;
    /// The nodes that hold the keys, as they are announced: one, unless this is a cluster.
    QList<NodeAddress> primaries;
    /// False if this user may not list the cluster's nodes. SCAN then covers only those seen so far.
    bool knowsAllPrimaries = true;
};

struct NodeReply {
    NodeAddress node;
    Result<Reply> outcome;
};

struct MonitorHandlers {
    /// The lines of MONITOR as the server sends them, cut anywhere.
    std::function<void(const QByteArray&)> onBytes;
    std::function<void(const Error&)> onLost;
};

/// All Redis commands go through this class. It applies the policy, logs in, logs what it sends, and
/// reconnects when the next command needs it. It never resends a write unless the server said that it did not
/// run.
///
/// On a cluster each command goes to the node of its first key, and SCAN walks all primaries in turn.
class Client : public QObject {
    Q_OBJECT

public:
    enum class State { Idle, Connecting, Connected, Failed };

    Client(Login login, Policy policy, QObject* parent = nullptr);
    Q_DISABLE_COPY_MOVE(Client)
    ~Client() override;

    /// Connects and logs in, unless already connected.
    Task<Done> open();
    /// An error reply fails the task.
    Task<Reply> call(Command command);
    /// One round trip. Any error reply fails the task.
    Task<QList<Reply>> callAll(QList<Command> commands);
    /// One round trip. Each command has its own outcome; the task fails only with the connection.
    Task<QList<Result<Reply>>> callEach(QList<Command> commands);
    /// Returns an error reply unchanged, instead of failing.
    Task<Reply> callVerbatim(Command command);
    /// For per-node state: INFO, CONFIG, CLIENT, keyspace events.
    Task<QList<NodeReply>> callEveryPrimary(Command command);
    /// Runs MONITOR on a connection of its own, until `receiver` is destroyed. The lines are not limited to
    /// the scope: the caller must filter them.
    Task<Done> monitor(NodeAddress node, QObject* receiver, MonitorHandlers handlers);
    /// Detects a dead connection, a changed role and a changed cluster. It needs no permission.
    Task<Done> checkHealth();

    /// Closes the connection and fails pending commands. The next command reconnects.
    void closeConnection();
    /// Lets the next command connect at once, even after a refused login.
    void retryNow();
    void setReadOnly(bool readOnly);
    void shareBudgetWith(const Client& other) { m_budget = other.m_budget; }
    /// Takes effect from the next connection.
    void setTimeout(std::chrono::milliseconds timeout) { m_login.timeout = timeout; }

    [[nodiscard]] State state() const { return m_state; }
    /// Why the last connection ended or could not be made. While connected it is nullopt, unless the server
    /// temporarily rejects commands: it is loading, busy, or a cluster that is down.
    [[nodiscard]] const std::optional<Error>& failure() const { return m_failure; }
    [[nodiscard]] const Login& login() const { return m_login; }
    [[nodiscard]] const Endpoint& endpoint() const { return m_login.endpoint; }
    [[nodiscard]] const Policy& policy() const { return m_policy; }
    [[nodiscard]] const ServerIdentity& server() const;
    /// The primary that holds this key, as far as it is known.
    [[nodiscard]] std::optional<NodeAddress> nodeOf(const QByteArray& key) const;
    [[nodiscard]] CommandLog& log() { return m_log; }

signals:
    /// state() or failure() changed.
    void stateChanged();
    void policyChanged();
    /// server() changed, for example after a failover.
    void serverChanged();
    /// The server's ACL denied this command.
    void denied(const scoreline::Command& command, const scoreline::Error& reason);
    /// Something was published on a channel that this connection has subscribed to.
    void messageReceived(const QByteArray& channel, const QByteArray& message);

private:
    void setConnectOutcome(const Result<Done>& outcome);
    void onServerChanged();
    Result<Reply> outcomeOf(Reply reply, const Command& command);
    void setTemporaryFailure(std::optional<Error> temporaryFailure);

    Login m_login;
    Policy m_policy;
    CommandLog m_log;
    std::shared_ptr<ReadBudget> m_budget = std::make_shared<ReadBudget>();
    State m_state = State::Idle;
    std::optional<Error> m_failure;
    std::unique_ptr<Router> m_router;
    QList<Completion<Done>> m_waitingForLogin;
    QDeadlineTimer m_nextAttempt;
    std::chrono::milliseconds m_retryDelay{};
    TaskSlot m_loggingIn;
};

} // namespace scoreline::inline server
