#include "models/server/redis/link.h"

#include "models/base/values/bytes.h"
#include "models/server/redis/connection.h"
#include "models/server/redis/error_replies.h"
#include "models/server/redis/info_fields.h"

#include <QElapsedTimer>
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

Greeting::Mode modeNamed(const QByteArray& name)
{
    const Greeting::Mode ofOthers =
        name == "sentinel" ? Greeting::Mode::Sentinel : Greeting::Mode::Standalone;
    return name == "cluster" ? Greeting::Mode::Cluster : ofOthers;
}

std::optional<Greeting> greetingInInfo(const QByteArray& text)
{
    const InfoFields info = infoFieldsOf(text);
    if (!info.contains("redis_version")) {
        return std::nullopt;
    }
    // Valkey also claims a version of Redis.
    return Greeting{previewText(info.value("server_name", "redis"), 20),
                    previewText(info.value("valkey_version", info["redis_version"]), 20),
                    modeNamed(info.value("server_mode", info["redis_mode"])), info["role"] == "slave"};
}

} // namespace

std::optional<Greeting> Greeting::in(const Reply& reply)
{
    if (reply.field("server").isNil()) {
        return reply.type == Reply::Type::Bytes ? greetingInInfo(reply.bytes) : std::nullopt;
    }
    return Greeting{previewText(reply.field("server").bytes, 20),
                    previewText(reply.field("version").bytes, 20), modeNamed(reply.field("mode").bytes),
                    reply.field("role").bytes == "replica"};
}

Login loginForNode(Login given, const NodeAddress& announced)
{
    Endpoint& endpoint = given.endpoint;
    const NodeAddress node = reachableAddress(announced, endpoint.addressMap);
    // Nodes announce themselves by number, and carry the certificate of the name that the user gave.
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
    const bool isMapped =
        std::any_of(given.addressMap.begin(), given.addressMap.end(), [&](const AddressMapping& mapping) {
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
        std::none_of(commands.begin(), commands.end(), std::mem_fn(&Command::isWrite))) {
        return reason;
    }
    return {ErrorKind::UnknownOutcome,
            tr("The reply to a write was lost, so it may or may not have happened. %1").arg(reason.cause),
            tr("Look at the key before you send it again.")};
}

Link::Link(Login login, CommandLog& log, QObject* parent, QString note)
    : QObject(parent), m_login(std::move(login)), m_log(log), m_note(std::move(note)),
      m_connection(new Connection(m_login, this))
{
    connect(m_connection, &Connection::lost, this, &Link::end);
    connect(m_connection, &Connection::messageReceived, this, &Link::messageReceived);
    connect(m_connection, &Connection::opened, this, [this] {
        m_loggingIn.start(logIn(), [this](const Result<Greeting>& greeting) {
            greeting ? begin(*greeting) : close(greeting.error());
        });
    });
    m_connection->open();
}

Completion<Greeting> Link::greeting()
{
    m_greeted = {};
    if (m_loss) {
        m_greeted.resolve(fail(*m_loss));
    } else if (m_greeting) {
        m_greeted.resolve(*m_greeting);
    }
    return m_greeted;
}

Completion<QList<Reply>> Link::send(const QList<Command>& commands, Origin origin)
{
    const Request request{commands, origin, {}};
    if (m_loss) {
        request.answered.resolve(fail(*m_loss));
    } else if (m_greeting) {
        transmit(request);
    } else {
        m_unsent.push_back(request);
    }
    return request.answered;
}

void Link::close(const Error& reason)
{
    m_connection->close(reason);
}

bool Link::isSubscribed() const
{
    return m_connection->isSubscribed();
}

Task<Greeting> Link::logIn()
{
    const Endpoint& endpoint = m_login.endpoint;
    // HELLO needs no permission, and names the server more truthfully than INFO.
    QList<Command> steps{Command("HELLO", 2)};
    const bool hasLogin = !m_login.password.isEmpty() || !endpoint.user.isEmpty();
    if (hasLogin) {
        const QByteArray user = endpoint.user.isEmpty() ? QByteArray("default") : endpoint.user.toUtf8();
        steps.first().add("AUTH", user, m_login.password);
    }
    steps.first().add("SETNAME", "scoreline");
    if (endpoint.database != 0) {
        steps.append(Command("SELECT", endpoint.database));
    }
    const QList<Reply> replies = co_await sendLoginSteps(steps);
    // A proxy may ask for AUTH before it looks at any other command.
    if (const Reply& hello = replies.first();
        hello.isError() && (isUnknownCommand(hello.bytes) || hello.bytes.startsWith("NOPROTO") ||
                            (hasLogin && hello.bytes.startsWith("NOAUTH")))) {
        co_return co_await logInWithoutHello();
    }
    for (qsizetype index = 0; index < steps.size(); ++index) {
        if (replies[index].isError()) {
            co_return fail(refusalOf(steps[index], replies[index]));
        }
    }
    if (const std::optional<Greeting> greeting = Greeting::in(replies.first())) {
        co_return *greeting;
    }
    co_return fail(ErrorKind::Unreachable, tr("%1 does not answer as Redis does.").arg(endpoint.address()),
                   tr("Check the host and the port."));
}

Task<Greeting> Link::logInWithoutHello()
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
        // HELLO too takes any password for a default user who has none.
        if (replies.first().isError() && !replies.first().bytes.contains("without any password configured")) {
            co_return fail(refusalOf(step, replies.first()));
        }
    }
    const QList<Command> questions{Command("PING"), Command("INFO")};
    const QList<Reply> answers = co_await sendLoginSteps(questions);
    if (answers.first().isError() && answers.first().bytes.startsWith("NOAUTH")) {
        co_return fail(refusalOf(questions.first(), answers.first()));
    }
    const std::optional<Greeting> greeting = Greeting::in(answers.last());
    if (greeting && QVersionNumber::fromString(greeting->version).majorVersion() < 6) {
        co_return fail(ErrorKind::ServerRefused,
                       tr("%1 is Redis %2.").arg(endpoint.address(), greeting->version),
                       tr("Scoreline needs Redis 6.2 or newer."));
    }
    m_healthCheck = greeting ? questions.last() : questions.first();
    co_return greeting.value_or(Greeting{.product = "redis"});
}

Task<QList<Reply>> Link::sendLoginSteps(QList<Command> steps)
{
    const Request request{std::move(steps), Origin::User, {}};
    transmit(request);
    const Result<QList<Reply>> answer = co_await request.answered;
    co_return answer;
}

Error Link::refusalOf(const Command& step, const Reply& reply) const
{
    QByteArray said = reply.bytes;
    if (step.name() == "AUTH" && said.startsWith("ERR invalid password")) {
        said = "WRONGPASS";
    }
    if (!m_login.password.isEmpty() && !said.startsWith("WRONGPASS") && !said.startsWith("NOAUTH")) {
        said.replace(m_login.password, "(redacted)");
    }
    return explainErrorReply(said, step, m_login.endpoint);
}

void Link::transmit(const Request& request)
{
    LoggedBatch batch{.sentAt = localNow(), .origin = request.origin};
    QElapsedTimer timer;
    timer.start();
    // The callback logs, so that a command is on record even when its task has been dropped.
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

void Link::begin(const Greeting& greeting)
{
    m_greeting = greeting;
    for (const Request& request : std::exchange(m_unsent, {})) {
        transmit(request);
    }
    emit loggedIn();
    m_greeted.resolve(greeting);
}

void Link::end(Error reason)
{
    if (!m_greeting && !m_note.isEmpty() && reason.kind == ErrorKind::Unreachable) {
        reason.remedy = m_note + u' ' + reason.remedy;
    }
    m_loss = reason;
    m_loggingIn.cancel();
    deleteLater();
    const std::deque<Request> unsent = std::exchange(m_unsent, {});
    const Completion<Greeting> greeted = m_greeted;
    const QPointer<Link> alive(this);
    emit lost(reason);
    if (alive) {
        greeted.resolve(fail(reason));
    }
    for (const Request& request : unsent) {
        if (alive) {
            request.answered.resolve(fail(reason));
        }
    }
}

} // namespace scoreline::inline server
