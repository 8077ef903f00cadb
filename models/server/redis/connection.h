#pragma once

#include "models/server/redis/command.h"
#include "models/server/redis/endpoint.h"
#include "models/server/redis/wire_format.h"

#include <QElapsedTimer>
#include <QObject>
#include <QTimer>

#include <deque>

namespace scoreline::inline server {

class Transport;

/// Pipelines batches of commands over one stream and matches the replies to them. It never reconnects.
class Connection : public QObject {
    Q_OBJECT

public:
    /// Receives the replies that arrived. `loss` is set if and only if some are missing.
    using Callback = std::function<void(QList<Reply> replies, std::optional<Error> loss)>;

    Connection(const Login& login, QObject* parent);

    void open();
    /// Call it only between opened() and lost().
    void send(const QList<Command>& commands, Callback callback);
    /// What follows the next reply, which must be one line, is passed on unparsed.
    void streamAfterNextReply();
    /// Closes the stream and fails every pending batch.
    void close(const Error& reason);

    [[nodiscard]] bool isSubscribed() const { return m_isSubscribed; }

signals:
    void opened();
    void lost(const scoreline::Error& reason);
    /// Emitted only after a subscription, which must name one channel or pattern in each command.
    void messageReceived(const QByteArray& channel, const QByteArray& message);
    void streamed(const QByteArray& bytes);

private:
    struct Batch {
        qsizetype expected = 0;
        QList<Reply> replies;
        Callback callback;
        bool subscribes = false;
    };

    void read();
    void readReplies(const QByteArray& bytes);
    /// This connection may be closed or destroyed afterwards.
    void take(Reply reply);

    QString m_address;
    Transport* m_transport;
    QTimer m_idleTimeout;
    QTimer m_streamPause;
    /// Time since the last complete reply, or since the wait for one began.
    QElapsedTimer m_waitForReply;
    ReplyReader m_reader;
    std::deque<Batch> m_waiting;
    bool m_isSubscribed = false;
    bool m_isStreaming = false;
    bool m_closed = false;
};

} // namespace scoreline::inline server
