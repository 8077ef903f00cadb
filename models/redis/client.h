#pragma once

#include "models/core/task_slot.h"
#include "models/redis/command_log.h"
#include "models/redis/endpoint.h"
#include "models/redis/policy.h"

#include <QDeadlineTimer>
#include <QObject>

namespace scoreline {

class Connection;

struct ServerIdentity {
    /// "Redis 7.0.15"
    [[nodiscard]] QString text() const;

    QString product;
    QString version;
    /// If so, the keys of one command or script must share a slot.
    bool isCluster = false;
};

/// The only door to Redis. It applies the policy, logs in, logs what it sends, and connects again when the
/// next command needs it. It never sends a write a second time unless the server said that it did not run.
class Client : public QObject {
    Q_OBJECT

public:
    enum class State { Idle, Connecting, Connected, Failed };

    Client(Login login, Policy policy, QObject* parent = nullptr);

    /// Logs in, unless it has already.
    Task<Done> open();
    /// An error reply fails the task.
    Task<Reply> call(Command command);
    /// One round trip. Any error reply fails the task.
    Task<QList<Reply>> callAll(QList<Command> commands);
    /// One round trip. Each command has its own outcome; the task fails only with the connection.
    Task<QList<Result<Reply>>> callEach(QList<Command> commands);

    /// Lets the next command connect at once, even after a refused login.
    void retryNow();
    void setReadOnly(bool readOnly);

    [[nodiscard]] State state() const { return m_state; }
    /// Why the last connection ended or could not be made. Nothing while connected.
    [[nodiscard]] const std::optional<Error>& failure() const { return m_failure; }
    [[nodiscard]] const Login& login() const { return m_login; }
    [[nodiscard]] const Endpoint& endpoint() const { return m_login.endpoint; }
    [[nodiscard]] const Policy& policy() const { return m_policy; }
    [[nodiscard]] const ServerIdentity& server() const { return m_server; }
    [[nodiscard]] CommandLog& log() { return m_log; }

signals:
    void stateChanged();
    void policyChanged();
    /// Something was published on a channel that this connection has subscribed to.
    void messageReceived(const QByteArray& channel, const QByteArray& message);

private:
    void startConnecting();
    Task<Done> logIn();
    void settle(const Result<Done>& outcome);
    Task<QList<Reply>> exchange(QList<Command> commands);
    Task<QList<Reply>> exchangeLoadingScripts(QList<Command> commands);

    Login m_login;
    Policy m_policy;
    CommandLog m_log;
    ServerIdentity m_server;
    State m_state = State::Idle;
    std::optional<Error> m_failure;
    Connection* m_connection = nullptr;
    QList<Completion<Done>> m_waitingForLogin;
    QDeadlineTimer m_nextAttempt;
    std::chrono::milliseconds m_retryDelay{};
    TaskSlot m_loggingIn;
};

} // namespace scoreline
