#pragma once

#include "models/server/redis/command.h"
#include "models/server/redis/endpoint.h"
#include "models/server/redis/wire_format.h"

#include <QElapsedTimer>
#include <QObject>
#include <QTimer>

#include <deque>
#include <functional>

namespace scoreline::inline server {

class Transport;

/// Commands and replies over one stream. It pipelines batches and matches the replies to them. Once lost, it
/// stays lost.
class Connection : public QObject {
    Q_OBJECT

public:
    /// Gets the replies that arrived. There is an error exactly when some are missing.
    using Callback = std::function<void(QList<Reply> replies, std::optional<Error> loss)>;

    Connection(const Login& login, QObject* parent);

    void open();
    /// Only between opened() and lost().
    void send(const QList<Command>& commands, Callback callback);
    /// Ends the stream and fails every batch that still waits.
    void close(const Error& reason);

    [[nodiscard]] bool isSubscribed() const { return m_isSubscribed; }

signals:
    void opened();
    void lost(const scoreline::Error& reason);
    /// Only after a subscription, which must name one channel or pattern in each command.
    void messageReceived(const QByteArray& channel, const QByteArray& message);

private:
    struct Batch {
        qsizetype expected = 0;
        QList<Reply> replies;
        Callback callback;
        bool subscribes = false;
    };

    void readReplies();
    /// This connection may be closed or gone afterwards.
    void take(Reply reply);

    QString m_address;
    Transport* m_transport;
    QTimer m_silence;
    /// Since the last whole reply, or since one has been owed.
    QElapsedTimer m_waitForReply;
    ReplyReader m_reader;
    std::deque<Batch> m_waiting;
    bool m_isSubscribed = false;
    bool m_closed = false;
};

} // namespace scoreline::inline server
