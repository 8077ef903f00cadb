#include "models/server/redis/client.h"

#include "models/base/platform/logging.h"
#include "models/server/redis/cross_slot.h"
#include "models/server/redis/error_replies.h"
#include "models/server/redis/replayed_moment.h"
#include "models/server/redis/router.h"

#include <algorithm>

namespace scoreline::inline server {

namespace {

/// Suspends forever a task whose client was destroyed by a signal's receiver, just as if the client had been
/// destroyed while the task waited for a reply.
Task<Done> neverResume()
{
    const Completion<Done> never;
    co_return co_await never;
}

} // namespace

QString ServerIdentity::text() const
{
    return (product.left(1).toUpper() + product.mid(1) + u' ' + version).trimmed();
}

Client::Client(Login login, Policy policy, QObject* parent)
    : QObject(parent), m_login(std::move(login)), m_policy(std::move(policy)),
      m_router(std::make_unique<Router>(m_login, m_log))
{
    // The server reports its role at login.
    m_policy.isReplica = false;
    const Topology* topology = &m_router->topology();
    connect(topology, &Topology::lost, this,
            [this](const Error& reason) { setConnectOutcome(fail(reason)); });
    connect(topology, &Topology::changed, this, &Client::onServerChanged);
    connect(topology, &Topology::messageReceived, this, &Client::messageReceived);
}

Client::~Client() = default;

Task<Done> Client::open()
{
    if (m_state == State::Connected) {
        co_return Done{};
    }
    if (m_state == State::Failed && !m_nextAttempt.hasExpired()) {
        co_return fail(*m_failure);
    }
    const Completion<Done> loggedIn;
    m_waitingForLogin.append(loggedIn);
    if (m_state != State::Connecting) {
        m_state = State::Connecting;
        const QPointer<Client> alive(this);
        emit stateChanged();
        // A receiver may have closed the connection or destroyed this client.
        if (alive && m_state == State::Connecting) {
            m_loggingIn.start(m_router->topology().discover(),
                              [this](const Result<Done>& outcome) { setConnectOutcome(outcome); });
        }
    }
    co_return co_await loggedIn;
}

Task<Reply> Client::call(Command command)
{
    QList<Command> commands{std::move(command)};
    QList<Result<Reply>> outcomes = co_await callEach(std::move(commands));
    co_return outcomes.takeFirst();
}

Task<QList<Reply>> Client::callAll(QList<Command> commands)
{
    for (const Command& command : commands) {
        co_await m_policy.check(command);
    }
    QList<Result<Reply>> outcomes = co_await callEach(std::move(commands));
    QList<Reply> replies;
    replies.reserve(outcomes.size());
    for (Result<Reply>& outcome : outcomes) {
        replies.append(co_await std::move(outcome));
    }
    co_return replies;
}

Task<QList<Result<Reply>>> Client::callEach(QList<Command> commands)
{
    const QPointer<Client> alive(this);
    const Origin origin = co_await currentOrigin();
    const std::shared_ptr<ReadBudget> budget = origin == Origin::Background ? m_budget : nullptr;
    if (budget && !commands.isEmpty()) {
        co_await budget->waitForRoom(commands);
        if (!alive) {
            co_await neverResume();
        }
    }
    QList<Result<Reply>> outcomes;
    QList<Command> permitted;
    outcomes.reserve(commands.size());
    permitted.reserve(commands.size());
    for (const Command& command : std::as_const(commands)) {
        outcomes.append(m_policy.check(command).map([](Done) { return Reply(); }));
        if (outcomes.last()) {
            permitted.append(command);
        }
    }
    if (permitted.isEmpty()) {
        co_return outcomes;
    }
    if (m_state != State::Connected) {
        // Check the policy again, because the server may turn out to be a replica.
        co_await open();
        co_return co_await callEach(std::move(commands));
    }
    QList<Reply> replies = co_await m_router->exchange(permitted);
    if (budget) {
        budget->spend(permitted, replies);
    }
    qint64 received = 0;
    for (qsizetype index = 0, next = 0; index < outcomes.size(); ++index) {
        if (outcomes[index]) {
            received += replies[next].byteCount();
            outcomes[index] = outcomeOf(std::move(replies[next++]), commands.at(index));
        }
        if (!alive) {
            co_await neverResume();
        }
    }
    co_await addBytesReceived(received);
    co_return outcomes;
}

Task<Reply> Client::callVerbatim(Command command)
{
    co_await m_policy.check(command);
    co_await open();
    co_await m_policy.check(command);
    const QList<Command> commands{command};
    QList<Reply> replies = co_await m_router->exchange(commands);
    if (m_policy.recording) {
        m_policy.recording->adjust(command, replies.first());
    }
    co_return replies.takeFirst();
}

Task<QList<NodeReply>> Client::callEveryPrimary(Command command)
{
    co_await m_policy.check(command);
    co_await open();
    co_await m_policy.check(command);
    const QList<NodeAddress> nodes = server().primaries;
    const QList<Reply> replies = co_await m_router->broadcast(command, nodes);
    const QPointer<Client> alive(this);
    QList<NodeReply> outcomes;
    for (qsizetype index = 0; index < nodes.size(); ++index) {
        outcomes.append({nodes[index], outcomeOf(replies[index], command)});
        if (!alive) {
            co_await neverResume();
        }
    }
    co_return outcomes;
}

Task<Done> Client::monitor(NodeAddress node, QObject* receiver, MonitorHandlers handlers)
{
    const Command command("MONITOR");
    if (m_policy.recording) {
        co_await m_policy.check(command);
    }
    co_await open();
    const QPointer<Link> link = m_router->topology().newLink(node, receiver);
    co_await co_await link->nodeInfo();
    connect(link, &Link::streamed, receiver, handlers.onBytes);
    const QList<Reply> replies = co_await co_await link->startStream(command);
    co_await outcomeOf(replies.first(), command);
    connect(link, &Link::lost, receiver, handlers.onLost);
    co_return Done{};
}

Task<Done> Client::checkHealth()
{
    Task<Done> check = m_state == State::Connected ? m_router->topology().refresh() : open();
    co_return co_await std::move(check);
}

void Client::closeConnection()
{
    const Error reason(ErrorKind::Stopped, tr("The connection was closed."));
    const QPointer<Client> alive(this);
    const bool wasConnecting = m_state == State::Connecting;
    m_loggingIn.cancel();
    m_router->topology().closeAll(reason);
    if (alive && wasConnecting) {
        setConnectOutcome(fail(reason));
    }
}

void Client::retryNow()
{
    m_nextAttempt = QDeadlineTimer();
    m_router->topology().forgetOutages();
}

void Client::setReadOnly(bool readOnly)
{
    if (std::exchange(m_policy.readOnly, readOnly) != readOnly) {
        emit policyChanged();
    }
}

const ServerIdentity& Client::server() const
{
    return m_router->topology().server();
}

std::optional<NodeAddress> Client::nodeOf(const QByteArray& key) const
{
    const Topology& topology = m_router->topology();
    return server().isCluster ? topology.nodeOf(key) : topology.home();
}

void Client::setConnectOutcome(const Result<Done>& outcome)
{
    qCInfo(connectionLog).noquote() << endpoint().userName() << "at" << endpoint().address() + u':'
                                    << (outcome ? "connected" : outcome.error().cause);
    if (outcome) {
        m_state = State::Connected;
        m_retryDelay = {};
        m_failure.reset();
    } else if (outcome.error().kind == ErrorKind::Stopped) {
        m_state = State::Idle;
        m_failure.reset();
    } else {
        m_state = State::Failed;
        m_failure = outcome.error();
        m_nextAttempt = backOff(m_retryDelay, *m_failure);
    }
    const QList<Completion<Done>> waiting = std::exchange(m_waitingForLogin, {});
    const QPointer<Client> alive(this);
    emit stateChanged();
    for (const Completion<Done>& waiter : waiting) {
        if (alive) {
            waiter.resolve(outcome);
        }
    }
}

void Client::onServerChanged()
{
    const QPointer<Client> alive(this);
    if (std::exchange(m_policy.isReplica, server().isReplica) != server().isReplica) {
        emit policyChanged();
    }
    if (alive) {
        emit serverChanged();
    }
}

Result<Reply> Client::outcomeOf(Reply reply, const Command& command)
{
    if (!reply.isError()) {
        // A server that is loading or busy still answers some commands that have no key.
        if (m_failure && (command.routingKey() || command.name() == "SCAN")) {
            setTemporaryFailure(std::nullopt);
        }
        if (m_policy.recording) {
            m_policy.recording->adjust(command, reply);
        }
        return reply;
    }
    noteIfCrossSlot(*this, reply);
    const Error error = explainErrorReply(reply.bytes, command, endpoint());
    if (error.isDenied()) {
        emit denied(command, error);
    } else if (error.kind == ErrorKind::ReadOnly) {
        m_router->topology().refreshSoon();
    } else if (error.kind == ErrorKind::Unreachable && !server().isCluster) {
        // In a cluster, the other nodes may be healthy.
        setTemporaryFailure(error);
    }
    return fail(error);
}

void Client::setTemporaryFailure(std::optional<Error> temporaryFailure)
{
    if (m_state == State::Connected && m_failure.has_value() != temporaryFailure.has_value()) {
        m_failure = std::move(temporaryFailure);
        // Queued, because a receiver may cancel the task that is reading these replies.
        QMetaObject::invokeMethod(this, &Client::stateChanged, Qt::QueuedConnection);
    }
}

} // namespace scoreline::inline server
