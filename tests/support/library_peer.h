#pragma once

#include "tests/support/checks.h"

#include <QProcess>

namespace scoreline {

inline constexpr int anHour = 3'600'000;
/// A round trip through cjson would change its numbers, its slash, its empty list and its field order.
inline constexpr const char* awkwardPayload =
    R"({"to":"zoë/\"x\"","n":9007199254740991,"f":0.1234567890123456,"none":[]})";

inline QByteArray numbered(int number)
{
    return R"({"n":)" + QByteArray::number(number) + '}';
}

inline QByteArray idField(const QByteArray& id)
{
    return R"("id":")" + id + '"';
}

/// A job of a BullMQ flow, for the order "addFlow". `options` start with a comma.
inline QByteArray flowNode(const QByteArray& id, const QByteArray& children = {},
                           const QByteArray& data = "{}", const QByteArray& options = {})
{
    return R"({"name":"step","queueName":"mail west","data":)" + data + R"(,"opts":{"jobId":")" + id + '"' +
           options + R"(},"children":[)" + children + "]}";
}

/// A library's real producer and worker, from tests/peers. Queue names use awkward characters if allowed.
class LibraryPeer {
public:
    LibraryPeer(TestServer& server, const QString& library);
    Q_DISABLE_COPY_MOVE(LibraryPeer)
    ~LibraryPeer();

    /// Sends the peer a request. `fields` are its extra fields, as JSON without the braces.
    QByteArray sendToPeer(const QByteArray& what, const QByteArray& fields = {});
    /// Returns the job's id.
    QByteArray add(int delay, const QByteArray& payload = awkwardPayload, const QByteArray& fields = {});
    /// The payloads that the worker was given.
    [[nodiscard]] Names ran() const;
    [[nodiscard]] const QByteArray& scheduledKey() const { return m_scheduledKey; }

private:
    TestServer& m_server;
    QByteArray m_scheduledKey;
    QProcess m_process;
};

/// Sends `SUBJECT@TIME` requests through a real limiter library at 5 per 60 s. Gives "admitted" or "denied"
/// for each.
QStringList sendThroughLimiter(TestServer& server, const QString& library, const QStringList& requests);

/// Waits for the next line. A timeout aborts the test program.
QByteArray lineFrom(QIODevice& device);

} // namespace scoreline
