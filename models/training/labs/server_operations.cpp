#include "models/base/async/waiting.h"
#include "models/base/values/bytes.h"
#include "models/keys/console/reply_text.h"
#include "models/keys/expiry_events/expiry_feed.h"
#include "models/training/labs/lab_operation.h"
#include "models/training/labs/lab_run.h"
#include "models/training/labs/lab_server.h"

#include <QTcpServer>
#include <QTcpSocket>

namespace scoreline::training {

namespace {

using Kind = LabParameter::Kind;

constexpr std::chrono::seconds eventTimeout = 5s;

/// Proxies one connection to a loopback server. After cutNextReply(), the next reply drops the connection.
class CuttingRelay {
public:
    explicit CuttingRelay(int serverPort)
    {
        m_listener.listen(QHostAddress::LocalHost);
        QObject::connect(&m_listener, &QTcpServer::newConnection, &m_listener, [this, serverPort] {
            QTcpSocket* client = m_listener.nextPendingConnection();
            m_listener.close();
            auto* server = new QTcpSocket(client);
            server->connectToHost(QHostAddress::LocalHost, static_cast<quint16>(serverPort));
            QObject::connect(client, &QTcpSocket::readyRead, server,
                             [client, server] { server->write(client->readAll()); });
            QObject::connect(server, &QTcpSocket::readyRead, client, [this, client, server] {
                if (m_cuts) {
                    client->abort();
                } else {
                    client->write(server->readAll());
                }
            });
        });
    }

    [[nodiscard]] int port() const { return m_listener.serverPort(); }
    void cutNextReply() { m_cuts = true; }

private:
    bool m_cuts = false;
    QTcpServer m_listener;
};

Task<Done> cutReply(LabCall call)
{
    Login login = call.session().client.login();
    CuttingRelay relay(login.endpoint.port);
    login.endpoint.port = relay.port();
    Client client(login, call.session().client.policy());
    QObject::connect(&client.log(), &CommandLog::recorded, &call.session().client.log(),
                     &CommandLog::recorded);
    co_await client.open();
    relay.cutNextReply();
    const QList<Command> commands = co_await call.commands("send");

    const Result<QList<Reply>> replies = co_await attempt(client.callAll(commands));
    const bool isUnknown = !replies && replies.error().kind == ErrorKind::UnknownOutcome;
    call.addOutput(isUnknown
                       ? tr("The connection was cut before the reply. The client cannot know whether it ran.")
                       : tr("The connection was cut."));
    call.saveResult("outcome", isUnknown ? "unknown" : "known");
    co_return Done{};
}

Task<Done> sendUnscoped(LabCall call)
{
    qint64 denied = 0;
    for (const ByteStrings& words : call.action.commands["send"]) {
        // No client-side scope, so that the server denies it. Its ACL allows only the lab's prefix.
        const Policy unscoped{.readOnly = false};
        Client client(call.session().client.login(), unscoped);
        call.addOutput("> " + commandLineText(words));
        const Reply reply = co_await client.callVerbatim(Command(words));
        call.addOutput(replyText(reply).trimmed());
        denied += reply.isError() && reply.bytes.startsWith("NOPERM") ? 1 : 0;
    }
    call.saveResult("refused", denied);
    co_return Done{};
}

Task<Done> setPersistence(LabCall call)
{
    const QByteArray mode = call.action.values["aof"];
    const Command setting = mode == "off" ? Command("CONFIG", "SET", "appendonly", "no")
                                          : Command("CONFIG", "SET", "appendfsync", mode);
    co_await call.run.ownServer()->administer(setting);
    call.addOutput(tr("As academy-admin: %1").arg(commandLineText(setting.arguments())));
    co_return Done{};
}

Task<Done> restart(LabCall call)
{
    call.addOutput(tr("Killing the server…"));
    co_await call.run.restartServer();
    call.addOutput(tr("The server restarted from its data files."));
    co_return Done{};
}

Task<Done> listen(LabCall call)
{
    ExpiryFeed& feed = call.run.feed();
    feed.start();
    for (const QDeadlineTimer end(eventTimeout); feed.state() != ExpiryFeed::State::Listening;) {
        if (end.hasExpired()) {
            co_return fail(feed.problem().value_or(
                Error(ErrorKind::Unreachable, tr("The subscription did not start."))));
        }
        co_await sleepFor(20ms);
    }
    call.addOutput(tr("Listening on %1").arg(previewText(feed.subscription().names().join(", "))));
    co_return Done{};
}

Task<Done> stopListening(LabCall call)
{
    call.run.feed().stop();
    call.addOutput(tr("The subscription is closed."));
    co_return Done{};
}

Task<Done> listReceivedEvents(LabCall call)
{
    const EventLog& log = call.run.feed().log();
    for (const QDeadlineTimer end(eventTimeout);
         log.totals().expiries < call.count("wait_for") && !end.hasExpired();) {
        co_await sleepFor(20ms);
    }
    const ByteStrings keys = call.run.expiredKeys();
    call.addOutput(keys.isEmpty() ? tr("No events received.")
                                  : tr("Events received so far: %1").arg(previewText(keys.join(", "), 1000)));
    call.saveResult("keys", keys.join(' '));
    call.saveResult("count", keys.size());
    co_return Done{};
}

} // namespace

QList<LabOperation> serverOperations()
{
    return {{"cut-reply",
             tr("Send this, and cut the connection before the reply:"),
             {{"send", Kind::Commands}},
             {"outcome"},
             cutReply,
             true},
            {"ask-acl",
             tr("Let the server's ACL allow or deny each command:"),
             {{"send", Kind::AnyCommands}},
             {"refused"},
             sendUnscoped,
             true,
             true},
            {"persistence",
             tr("Set the append-only file to \"%aof%\""),
             {{"aof", Kind::Choice, {}, 0, {"always", "everysec", "off"}}},
             {},
             setPersistence,
             true},
            {"restart", tr("Kill the server, and start it again"), {}, {}, restart, true},
            {"listen", tr("Subscribe to expiry events"), {}, {}, listen, true},
            {"stop-listening", tr("Close the subscription"), {}, {}, stopListening, true},
            {"heard",
             tr("List the events received"),
             {{"wait_for", Kind::Count, "0", 1000}},
             {"keys", "count"},
             listReceivedEvents,
             true}};
}

} // namespace scoreline::training
