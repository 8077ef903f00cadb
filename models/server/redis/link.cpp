#include "models/server/redis/link.h"

#include "models/base/values/bytes.h"
#include "models/server/redis/connection.h"
#include "models/server/redis/error_replies.h"
#include "models/server/redis/info_fields.h"

#include <QHostAddress>
#include <QPointer>
#include <QVersionNumber>

#include <algorithm>

namespace scoreline::inline server {
namespace {

NodeAddress reachableAddress(const NodeAddress& announced, const QList<AddressMapping>& map)
{
    for (const int port : {announced.port, 0}) {
        for (const AddressMapping& mapping : map) {
            if (mapping.announced == NodeAddress{announced.host, port}) {
                return {mapping.reachable.host,
                        mapping.reachable.port != 0 ? mapping.reachable.port : announced.port};
            }
        }
    }
    return announced;
}

bool isLoopback(const QString& host)
{
    return host.compare("localhost", Qt::CaseInsensitive) == 0 || QHostAddress(host).isLoopback();
}

NodeInfo::Mode modeNamed(const QByteArray& name)
{
    const NodeInfo::Mode ofOthers =
        name == "sentinel" ? NodeInfo::Mode::Sentinel : NodeInfo::Mode::Standalone;
    return name == "cluster" ? NodeInfo::Mode::Cluster : ofOthers;
}

std::optional<NodeInfo> parseInfoReply(const QByteArray& text)
{
    const InfoFields info = infoFieldsOf(text);
    if (!info.contains("redis_version")) {
        return std::nullopt;
    }
    // Valkey also reports a redis_version.
    return NodeInfo{previewText(info.value("server_name", "redis"), 20),
                    previewText(info.value("valkey_version", info["redis_version"]), 20),
                    modeNamed(info.value("server_mode", info["redis_mode"])), info["role"] == "slave"};
}

} // namespace

std::optional<NodeInfo> NodeInfo::in(const Reply& reply)
{
    if (reply.field("server").isNil()) {
        return reply.type == Reply::Type::Bytes ? parseInfoReply(reply.bytes) : std::nullopt;
    }
    return NodeInfo{previewText(reply.field("server").bytes, 20),
                    previewText(reply.field("version").bytes, 20), modeNamed(reply.field("mode").bytes),
                    reply.field("role").bytes == "replica"};
}

Login loginForNode(Login given, const NodeAddress& announced)
{
    Endpoint& endpoint = given.endpoint;
    const NodeAddress node = reachableAddress(announced, endpoint.addressMap);
    // Nodes announce IP addresses, but their certificates are for the host name that the user gave.
    if (endpoint.tls && endpoint.tls->serverName.isEmpty() && QHostAddress(endpoint.host).isNull() &&
        !QHostAddress(node.host).isNull()) {
        endpoint.tls->serverName = endpoint.host;
    }
    endpoint.host = node.host;
    endpoint.port = node.port;
    endpoint.socketPath.clear();
    endpoint.sentinel.reset();
    return given;
}

Result<Done> checkAnnounced(const Endpoint& given, const NodeAddress& announced)
{
    const bool isMapped = std::ranges::any_of(given.addressMap, [&](const AddressMapping& mapping) {
        return mapping.announced == announced || mapping.announced == NodeAddress{announced.host};
    });
    if (isMapped || !isLoopback(announced.host) || isLoopback(given.host) || !given.socketPath.isEmpty()) {
        return Done{};
    }
    return fail(ErrorKind::Unreachable,
                tr("%1 announces a node as %2, which from here is another machine.")
                    .arg(given.address(), announced.text()),
                tr("Map that address to the right one in the connection's settings."));
}

Error lossAfterSending(const QList<Command>& commands, const Error& reason)
{
    if (reason.kind == ErrorKind::UnknownOutcome ||
        std::ranges::none_of(commands, std::mem_fn(&Command::isWrite))) {
        return reason;
    }
    return {ErrorKind::UnknownOutcome,
            tr("The reply to a write was lost, so it may or may not have happened. %1").arg(reason.cause),
            tr("Check the key before you send it again.")};
}

Link::Link(Login login, CommandLog& log, QObject* parent, QString note)
    : QObject(parent), m_login(std::move(login)), m_log(log), m_note(std::move(note)),
      m_connection(new Connection(m_login, this))
{
    connect(m_connection, &Connection::lost, this, &Link::end);
    connect(m_connection, &Connection::messageReceived, this, &Link::messageReceived);
    connect(m_connection, &Connection::streamed, this, &Link::streamed);
    connect(m_connection, &Connection::opened, this, [this] {
        m_loggingIn.start(logIn(), [this](const Result<NodeInfo>& nodeInfo) {
            nodeInfo ? begin(*nodeInfo) : close(nodeInfo.error());
        });
    });
    m_connection->open();
}

Completion<NodeInfo> Link::nodeInfo()
{
    m_loginDone = {};
    if (m_loss) {
        m_loginDone.resolve(fail(*m_loss));
    } else if (m_nodeInfo) {
        m_loginDone.resolve(*m_nodeInfo);
    }
    return m_loginDone;
}

Completion<QList<Reply>> Link::send(const QList<Command>& commands, Origin origin)
{
    const Request request{commands, origin, {}};
    if (m_loss) {
        request.answered.resolve(fail(*m_loss));
    } else if (m_nodeInfo) {
        transmit(request);
    } else {
        m_unsent.push_back(request);
    }
    return request.answered;
}

Completion<QList<Reply>> Link::startStream(const Command& command)
{
    m_connection->streamAfterNextReply();
    return send({command}, Origin::User);
}

void Link::close(const Error& reason)
{
    m_connection->close(reason);
}

bool Link::isSubscribed() const
{
    return m_connection->isSubscribed();
}

Task<NodeInfo> Link::logIn()
{
    const Endpoint& endpoint = m_login.endpoint;
    // HELLO needs no permission, and identifies the server more accurately than INFO.
    QList<Command> steps{Command("HELLO", 2)};
    const bool hasLogin = !m_login.password.isEmpty() || !endpoint.user.isEmpty();
    if (hasLogin) {
        const QByteArray user = endpoint.user.isEmpty() ? QByteArray("default") : endpoint.user.toUtf8();
        steps.first().add("AUTH", user, m_login.password);
    }
    steps.first().add("SETNAME", m_login.clientName);
    if (endpoint.database != 0) {
        steps.append(Command("SELECT", endpoint.database));
    }
    const QList<Reply> replies = co_await sendLoginSteps(steps);
    // A proxy may require AUTH before any other command.
    if (const Reply& hello = replies.first();
        hello.isError() && (isUnknownCommand(hello.bytes) || hello.bytes.startsWith("NOPROTO") ||
                            (hasLogin && hello.bytes.startsWith("NOAUTH")))) {
        co_return co_await logInWithoutHello();
    }
    for (qsizetype index = 0; index < steps.size(); ++index) {
        if (replies[index].isError()) {
            co_return fail(loginError(steps[index], replies[index]));
        }
    }
    if (const std::optional<NodeInfo> nodeInfo = NodeInfo::in(replies.first())) {
        co_return *nodeInfo;
    }
    co_return fail(ErrorKind::Unreachable,
                   tr("%1 does not answer like a Redis server.").arg(endpoint.address()),
                   tr("Check the host and the port."));
}

Task<NodeInfo> Link::logInWithoutHello()
{
    const Endpoint& endpoint = m_login.endpoint;
    QList<Command> steps;
    if (!endpoint.user.isEmpty() && endpoint.user != "default") {
        steps.append(Command("AUTH", endpoint.user.toUtf8(), m_login.password));
    } else if (!m_login.password.isEmpty()) {
        // Many proxies know only this form.
        steps.append(Command("AUTH", m_login.password));
    }
    if (endpoint.database != 0) {
        steps.append(Command("SELECT", endpoint.database));
    }
    for (const Command& step : std::as_const(steps)) {
        const QList<Command> alone{step};
        const QList<Reply> replies = co_await sendLoginSteps(alone);
        // Like HELLO, accept any password for a default user that has none.
        if (replies.first().isError() && !replies.first().bytes.contains("without any password configured")) {
            co_return fail(loginError(step, replies.first()));
        }
    }
    const QList<Command> questions{Command("PING"), Command("INFO")};
    const QList<Reply> answers = co_await sendLoginSteps(questions);
    if (answers.first().isError() && answers.first().bytes.startsWith("NOAUTH")) {
        co_return fail(loginError(questions.first(), answers.first()));
    }
    const std::optional<NodeInfo> nodeInfo = NodeInfo::in(answers.last());
    if (nodeInfo && QVersionNumber::fromString(nodeInfo->version).majorVersion() < 6) {
        co_return fail(ErrorKind::ServerRefused,
                       tr("%1 is Redis %2.").arg(endpoint.address(), nodeInfo->version),
                       tr("Scoreline needs Redis 6.2 or newer."));
    }
    m_healthCheck = nodeInfo ? questions.last() : questions.first();
    co_return nodeInfo.value_or(NodeInfo{.product = "redis"});
}

Task<QList<Reply>> Link::sendLoginSteps(QList<Command> steps)
{
    const Request request{std::move(steps), Origin::User, {}};
    transmit(request);
    const Result<QList<Reply>> answer = co_await request.answered;
    co_return answer;
}

Error Link::loginError(const Command& step, const Reply& reply) const
{
    QByteArray serverText = reply.bytes;
    if (step.name() == "AUTH" && serverText.startsWith("ERR invalid password")) {
        serverText = "WRONGPASS";
    }
    if (!m_login.password.isEmpty() && !serverText.startsWith("WRONGPASS") &&
        !serverText.startsWith("NOAUTH")) {
        serverText.replace(m_login.password, "(redacted)");
    }
    return explainErrorReply(serverText, step, m_login.endpoint);
}

void Link::transmit(const Request& request)
{
    LoggedBatch batch{.sentAt = localNow(), .origin = request.origin};
    QElapsedTimer timer;
    timer.start();
    // The callback logs, so that a command is logged even if its task has been cancelled.
    m_connection->send(request.commands, [this, request, batch, timer](
                                             QList<Reply> replies, const std::optional<Error>& loss) mutable {
        batch.took = Duration(timer.nsecsElapsed() / 1000);
        m_log.record(batch, request.commands, replies);
        if (loss) {
            request.answered.resolve(fail(lossAfterSending(request.commands, *loss)));
        } else {
            request.answered.resolve(std::move(replies));
        }
    });
}

void Link::begin(const NodeInfo& nodeInfo)
{
    m_nodeInfo = nodeInfo;
    for (const Request& request : std::exchange(m_unsent, {})) {
        transmit(request);
    }
    emit loggedIn();
    m_loginDone.resolve(nodeInfo);
}

void Link::end(Error reason)
{
    if (!m_nodeInfo && !m_note.isEmpty() && reason.kind == ErrorKind::Unreachable) {
        reason.remedy = m_note + u' ' + reason.remedy;
    }
    m_loss = reason;
    m_loggingIn.cancel();
    deleteLater();
    const std::deque<Request> unsent = std::exchange(m_unsent, {});
    const Completion<NodeInfo> loginDone = m_loginDone;
    const QPointer<Link> alive(this);
    emit lost(reason);
    if (alive) {
        loginDone.resolve(fail(reason));
    }
    for (const Request& request : unsent) {
        if (alive) {
            request.answered.resolve(fail(reason));
        }
    }
}

} // namespace scoreline::inline server
