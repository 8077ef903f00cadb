#pragma once

#include "models/base/async/task_slot.h"
#include "models/server/redis/command_log.h"
#include "models/server/redis/endpoint.h"

#include <deque>

namespace scoreline::inline server {

class Connection;

/// What a node reports about itself in its reply to HELLO, or to INFO if it has no HELLO.
struct NodeInfo {
    enum class Mode { Standalone, Cluster, Sentinel };

    /// nullopt for any other reply.
    static std::optional<NodeInfo> in(const Reply& reply);

    QString product;
    QString version;
    Mode mode = Mode::Standalone;
    bool isReplica = false;
};

/// How to reach a node that was announced by the server of `given`, with the same secrets and transport.
Login loginForNode(Login given, const NodeAddress& announced);

/// Rejects a loopback address announced by a remote server: the credentials would go to another machine.
Result<Done> checkAnnounced(const Endpoint& given, const NodeAddress& announced);

/// The error for a lost connection after sending these commands: UnknownOutcome if one is a write.
Error lossAfterSending(const QList<Command>& commands, const Error& reason);

/// A logged-in connection to one node. It never reconnects, and deletes itself when lost. It answers through
/// completions, so that no task has to keep a reference to it.
class Link : public QObject {
    Q_OBJECT

public:
    /// `note` is added after the cause of a failure to connect.
    Link(Login login, CommandLog& log, QObject* parent, QString note = {});

    /// Completes when the login ends.
    Completion<NodeInfo> nodeInfo();
    /// Commands wait for the login. If that fails they were never sent, so no write has an unknown outcome.
    Completion<QList<Reply>> send(const QList<Command>& commands, Origin origin);
    /// Sends a command after whose reply the server goes on sending, as MONITOR does. Call it once logged in.
    Completion<QList<Reply>> startStream(const Command& command);
    void close(const Error& reason);

    /// The command that returns a fresh NodeInfo, or PING if this server provides none.
    [[nodiscard]] const Command& healthCheck() const { return m_healthCheck; }
    [[nodiscard]] bool isSubscribed() const;
    [[nodiscard]] bool isLost() const { return m_loss.has_value(); }

signals:
    void loggedIn();
    void lost(const scoreline::Error& reason);
    void messageReceived(const QByteArray& channel, const QByteArray& message);
    void streamed(const QByteArray& bytes);

private:
    struct Request {
        QList<Command> commands;
        Origin origin;
        Completion<QList<Reply>> answered;
    };

    Task<NodeInfo> logIn();
    Task<NodeInfo> logInWithoutHello();
    Task<QList<Reply>> sendLoginSteps(QList<Command> steps);
    [[nodiscard]] Error loginError(const Command& step, const Reply& reply) const;
    void transmit(const Request& request);
    void begin(const NodeInfo& nodeInfo);
    void end(Error reason);

    Login m_login;
    CommandLog& m_log;
    QString m_note;
    Connection* m_connection;
    Command m_healthCheck{"HELLO", 2};
    /// Set once logged in.
    std::optional<NodeInfo> m_nodeInfo;
    /// A completion can be awaited only once, so only the latest caller of nodeInfo() is answered.
    Completion<NodeInfo> m_loginDone;
    std::deque<Request> m_unsent;
    std::optional<Error> m_loss;
    TaskSlot m_loggingIn;
};

} // namespace scoreline::inline server
