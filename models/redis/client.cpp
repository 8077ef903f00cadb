#include "models/redis/client.h"

#include "models/core/bytes.h"
#include "models/redis/connection.h"
#include "models/redis/error_replies.h"

#include <QElapsedTimer>
#include <QPointer>
#include <QSet>

#include <algorithm>

namespace scoreline {

using namespace std::chrono_literals;

namespace {

constexpr std::chrono::milliseconds firstRetryDelay = 250ms;
constexpr std::chrono::milliseconds longestRetryDelay = 4s;

Error lossOf(const QList<Command>& commands, const Error& reason)
{
    if (std::none_of(commands.begin(), commands.end(), std::mem_fn(&Command::isWrite))) {
        return reason;
    }
    return {ErrorKind::UnknownOutcome,
            tr("The reply to a write was lost, so it may or may not have happened. %1").arg(reason.cause),
            tr("Look at the key before you send it again.")};
}

} // namespace

QString ServerIdentity::text() const
{
    return (product.left(1).toUpper() + product.mid(1) + u' ' + version).trimmed();
}

Client::Client(Login login, Policy policy, QObject* parent)
    : QObject(parent), m_login(std::move(login)), m_policy(std::move(policy))
{
}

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
        startConnecting();
    }
    co_return co_await loggedIn;
}

Task<Reply> Client::call(Command command)
{
    QList<Command> commands{std::move(command)};
    QList<Reply> replies = co_await callAll(std::move(commands));
    co_return replies.takeFirst();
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
    co_await open();
    QList<Reply> replies = co_await exchangeLoadingScripts(std::move(permitted));
    qint64 received = 0;
    for (qsizetype index = 0, next = 0; index < outcomes.size(); ++index) {
        if (!outcomes[index]) {
            continue;
        }
        Reply& reply = replies[next++];
        received += reply.byteCount();
        if (reply.isError()) {
            outcomes[index] = fail(explainErrorReply(reply.bytes, commands[index], endpoint()));
        } else {
            outcomes[index] = std::move(reply);
        }
    }
    co_await noteDownload(received);
    co_return outcomes;
}

void Client::retryNow()
{
    m_nextAttempt = QDeadlineTimer();
}

void Client::setReadOnly(bool readOnly)
{
    if (std::exchange(m_policy.readOnly, readOnly) != readOnly) {
        emit policyChanged();
    }
}

void Client::startConnecting()
{
    m_state = State::Connecting;
    m_connection = new Connection(m_login.endpoint, m_login.timeout, this);
    connect(m_connection, &Connection::lost, this, [this](const Error& reason) {
        m_loggingIn.cancel();
        std::exchange(m_connection, nullptr)->deleteLater();
        settle(fail(reason));
    });
    connect(m_connection, &Connection::messageReceived, this, &Client::messageReceived);
    connect(m_connection, &Connection::opened, this, [this] {
        m_loggingIn.start(logIn(), [this](const Result<Done>& outcome) {
            if (outcome) {
                settle(outcome);
            } else {
                m_connection->close(outcome.error());
            }
        });
    });
    m_connection->open();
    emit stateChanged();
}

Task<Done> Client::logIn()
{
    // HELLO needs no permission, and names the server more truthfully than INFO.
    QList<Command> steps{Command("HELLO", 2)};
    if (!m_login.password.isEmpty() || !endpoint().user.isEmpty()) {
        const QByteArray user = endpoint().user.isEmpty() ? QByteArray("default") : endpoint().user.toUtf8();
        steps.first().add("AUTH", user, m_login.password);
    }
    steps.first().add("SETNAME", "scoreline");
    if (endpoint().database != 0) {
        steps.append(Command("SELECT", endpoint().database));
    }
    const QList<Reply> replies = co_await exchange(steps);
    for (qsizetype index = 0; index < steps.size(); ++index) {
        if (replies[index].isError()) {
            co_return fail(explainErrorReply(replies[index].bytes, steps[index], endpoint()));
        }
    }
    m_server.product = previewText(replies.first().field("server").bytes, 20);
    m_server.version = previewText(replies.first().field("version").bytes, 20);
    m_server.isCluster = replies.first().field("mode").bytes == "cluster";
    co_return Done{};
}

void Client::settle(const Result<Done>& outcome)
{
    if (outcome) {
        m_state = State::Connected;
        m_failure.reset();
        m_retryDelay = 0ms;
    } else {
        m_state = State::Failed;
        m_failure = outcome.error();
        // A refused login is not repeated unasked: it would only fill the server's ACL log.
        m_nextAttempt = m_failure->kind == ErrorKind::Unreachable ? QDeadlineTimer(m_retryDelay)
                                                                  : QDeadlineTimer(QDeadlineTimer::Forever);
        m_retryDelay = std::clamp(m_retryDelay * 2, firstRetryDelay, longestRetryDelay);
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

Task<QList<Reply>> Client::exchange(QList<Command> commands)
{
    if (m_connection == nullptr) {
        co_return fail(*m_failure);
    }
    LoggedBatch batch;
    batch.origin = co_await currentOrigin();
    batch.sentAt = localNow();
    QElapsedTimer timer;
    timer.start();
    const Completion<QList<Reply>> answered;
    // The callback logs, so that a command is on record even when its task has been dropped.
    m_connection->send(commands, [this, commands, batch, timer,
                                  answered](QList<Reply> replies, const std::optional<Error>& loss) mutable {
        batch.took = Duration(timer.nsecsElapsed() / 1000);
        m_log.record(batch, commands, replies);
        if (loss) {
            answered.resolve(fail(lossOf(commands, *loss)));
        } else {
            answered.resolve(std::move(replies));
        }
    });
    co_return co_await answered;
}

Task<QList<Reply>> Client::exchangeLoadingScripts(QList<Command> commands)
{
    QList<Reply> replies = co_await exchange(commands);
    QList<qsizetype> notRun;
    QList<Command> again;
    QSet<const Script*> loaded;
    for (qsizetype index = 0; index < commands.size(); ++index) {
        const Script* script = commands[index].script();
        if (script != nullptr && replies[index].isError() && replies[index].bytes.startsWith("NOSCRIPT")) {
            notRun.append(index);
            again.append(loaded.contains(script) ? commands[index] : commands[index].withScriptSource());
            loaded.insert(script);
        }
    }
    if (!again.isEmpty()) {
        const QList<Reply> repeated = co_await exchange(again);
        for (qsizetype index = 0; index < notRun.size(); ++index) {
            replies[notRun[index]] = repeated[index];
        }
    }
    co_return replies;
}

} // namespace scoreline
