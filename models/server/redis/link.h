#pragma once

#include "models/base/async/task_slot.h"
#include "models/server/redis/command_log.h"
#include "models/server/redis/endpoint.h"

#include <QObject>

#include <deque>

namespace scoreline::inline server {

class Connection;

/// How a node introduces itself in its reply to HELLO, or to INFO where it has no HELLO.
struct Greeting {
    enum class Mode { Standalone, Cluster, Sentinel };

    /// Nothing if this is no such reply.
    static std::optional<Greeting> in(const Reply& reply);

    QString product;
    QString version;
    Mode mode = Mode::Standalone;
    bool isReplica = false;
};

/// How to reach a node that was announced by the server of `given`, with the same secrets and transport.
Login loginForNode(Login given, const NodeAddress& announced);

/// Refuses a loopback address from a server that is not on this machine: it would lead the login elsewhere.
Result<Done> checkAnnounced(const Endpoint& given, const NodeAddress& announced);

/// The loss of a connection, as it is for a caller who has sent these commands.
Error lossAfterSending(const QList<Command>& commands, const Error& reason);

/// A logged-in connection to one node. Once lost, it stays lost, and deletes itself. It answers through
/// completions, so that no task has to hold on to it.
class Link : public QObject {
    Q_OBJECT

public:
    /// `note` is put behind the cause of a failure to get in.
    Link(Login login, CommandLog& log, QObject* parent, QString note = {});

    /// Ends with the login.
    Completion<Greeting> greeting();
    /// Commands wait for the login. If that fails they were never sent, and no write is in doubt.
    Completion<QList<Reply>> send(const QList<Command>& commands, Origin origin);
    void close(const Error& reason);

    /// What to send for a new Greeting. PING if this server gives none.
    [[nodiscard]] const Command& healthCheck() const { return m_healthCheck; }
    [[nodiscard]] bool isSubscribed() const;
    [[nodiscard]] bool isLost() const { return m_loss.has_value(); }

signals:
    void loggedIn();
    void lost(const scoreline::Error& reason);
    void messageReceived(const QByteArray& channel, const QByteArray& message);

private:
    struct Request {
        QList<Command> commands;
        Origin origin;
        Completion<QList<Reply>> answered;
    };

    Task<Greeting> logIn();
    Task<Greeting> logInWithoutHello();
    Task<QList<Reply>> sendLoginSteps(QList<Command> steps);
    [[nodiscard]] Error refusalOf(const Command& step, const Reply& reply) const;
    void transmit(const Request& request);
    void begin(const Greeting& greeting);
    void end(Error reason);

    Login m_login;
    CommandLog& m_log;
    QString m_note;
    Connection* m_connection;
    Command m_healthCheck{"HELLO", 2};
    /// Once logged in.
    std::optional<Greeting> m_greeting;
    /// A completion serves one wait, so only the latest caller of greeting() is answered.
    Completion<Greeting> m_greeted;
    std::deque<Request> m_unsent;
    std::optional<Error> m_loss;
    TaskSlot m_loggingIn;
};

} // namespace scoreline::inline server
