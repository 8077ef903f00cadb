#include "models/server/redis/connection.h"

#include "models/base/values/time_text.h"
#include "models/server/redis/transport.h"

#include <QPointer>

namespace scoreline::inline server {
namespace {

/// A flood of messages is read in pieces, with the event loop running between them. The rest waits at the
/// server, which has a limit of its own.
constexpr qint64 maxMessageBytesAtOnce = qint64{64} * 1024;
constexpr qint64 maxStreamBytesAtOnce = qint64{256} * 1024;
/// Waking for each of the server's small writes would take processor time from a server on this machine.
constexpr std::chrono::milliseconds streamPause = 5ms;
/// A reply that trickles in never triggers the idle timeout, so it has a limit of its own.
constexpr int timeoutsForOneReply = 12;

bool isMessage(const Reply& reply)
{
    return (reply.size() == 3 && reply.at(0).bytes == "message") ||
           (reply.size() == 4 && reply.at(0).bytes == "pmessage");
}

} // namespace

Connection::Connection(const Login& login, QObject* parent)
    : QObject(parent), m_address(login.endpoint.address()), m_transport(new Transport(login, this))
{
    m_idleTimeout.setSingleShot(true);
    m_idleTimeout.setInterval(login.timeout);
    connect(&m_idleTimeout, &QTimer::timeout, this, [this, timeout = login.timeout] {
        close(Error(ErrorKind::Unreachable,
                    tr("%1 did not answer within %2.").arg(m_address, durationText(timeout)),
                    m_transport->timeoutRemedy()));
    });
    connect(m_transport, &Transport::opened, this, [this] {
        if (!m_closed) {
            m_idleTimeout.stop();
            emit opened();
        }
    });
    connect(m_transport, &Transport::readable, this, &Connection::read);
    connect(m_transport, &Transport::advanced, this, [this] {
        if (m_idleTimeout.isActive()) {
            m_idleTimeout.start();
            m_waitForReply.start();
        }
    });
    connect(m_transport, &Transport::failed, this, &Connection::close);
}

void Connection::open()
{
    m_idleTimeout.start();
    m_transport->open();
}

void Connection::send(const QList<Command>& commands, Callback callback)
{
    Q_ASSERT(!commands.isEmpty());
    bool subscribes = false;
    for (const Command& command : commands) {
        subscribes = subscribes || command.arguments().first().endsWith("SUBSCRIBE");
    }
    m_waiting.push_back({commands.size(), {}, std::move(callback), subscribes});
    if (!m_idleTimeout.isActive()) {
        m_idleTimeout.start();
        m_waitForReply.start();
    }
    m_transport->write(encodeCommands(commands));
}

void Connection::streamAfterNextReply()
{
    m_isStreaming = true;
    m_streamPause.setSingleShot(true);
    m_streamPause.callOnTimeout(this, [this] {
        m_transport->limitReadAhead(maxStreamBytesAtOnce);
        if (const QByteArray first = m_closed ? QByteArray() : m_transport->readAll(); !first.isEmpty()) {
            emit streamed(first);
        }
    });
    m_transport->limitReadAhead(maxStreamBytesAtOnce);
}

void Connection::close(const Error& reason)
{
    if (std::exchange(m_closed, true)) {
        return;
    }
    m_idleTimeout.stop();
    m_transport->abort();
    std::deque<Batch> unanswered = std::exchange(m_waiting, {});
    const QPointer<Connection> alive(this);
    emit lost(reason);
    for (Batch& batch : unanswered) {
        if (alive) {
            batch.callback(std::move(batch.replies), reason);
        }
    }
}

void Connection::read()
{
    const QByteArray bytes = m_closed || m_streamPause.isActive() ? QByteArray() : m_transport->readAll();
    qsizetype replyBytes = bytes.size();
    if (m_isStreaming && (m_waiting.empty() || bytes.contains('\n'))) {
        replyBytes = m_waiting.empty() ? 0 : bytes.indexOf('\n') + 1;
    }
    const QPointer<Connection> alive(this);
    if (replyBytes > 0) {
        readReplies(bytes.left(replyBytes));
    }
    if (alive && !m_closed && replyBytes < bytes.size()) {
        if (bytes.size() < maxMessageBytesAtOnce) {
            m_transport->limitReadAhead(1);
            m_streamPause.start(streamPause);
        }
        emit streamed(bytes.mid(replyBytes));
    }
}

void Connection::readReplies(const QByteArray& bytes)
{
    Result<QList<Reply>> replies = m_reader.feed(bytes);
    if (!replies) {
        close(replies.error());
        return;
    }
    const std::chrono::milliseconds longest = m_idleTimeout.intervalAsDuration() * timeoutsForOneReply;
    if (!replies->isEmpty()) {
        m_waitForReply.start();
    } else if (!m_waiting.empty() && m_waitForReply.hasExpired(longest.count())) {
        close(Error(ErrorKind::Unreachable,
                    tr("%1 did not finish a reply within %2.").arg(m_address, durationText(longest)),
                    tr("Check the network, or increase the timeout.")));
        return;
    }
    m_idleTimeout.start();
    const QPointer<Connection> alive(this);
    for (Reply& reply : *replies) {
        take(std::move(reply));
        if (!alive || m_closed) {
            return;
        }
    }
    if (m_waiting.empty()) {
        m_idleTimeout.stop();
    }
}

void Connection::take(Reply reply)
{
    if (m_isSubscribed && isMessage(reply)) {
        emit messageReceived(reply.at(reply.size() - 2).bytes, reply.at(reply.size() - 1).bytes);
        return;
    }
    if (m_waiting.empty()) {
        close(Error(ErrorKind::Unreachable, tr("%1 sent a reply when no command was pending.").arg(m_address),
                    tr("Check the host and the port.")));
        return;
    }
    if (m_waiting.front().subscribes && reply.at(0).bytes.endsWith("subscribe")) {
        m_isSubscribed = true;
        m_transport->limitReadAhead(maxMessageBytesAtOnce);
    }
    Q_ASSERT(m_waiting.front().replies.size() < m_waiting.front().expected);
    m_waiting.front().replies.append(std::move(reply));
    if (m_waiting.front().replies.size() == m_waiting.front().expected) {
        Batch batch = std::move(m_waiting.front());
        m_waiting.pop_front();
        batch.callback(std::move(batch.replies), std::nullopt);
    }
}

} // namespace scoreline::inline server
