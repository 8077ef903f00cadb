#pragma once

#include "tests/support/checks.h"

#include <QProcess>

namespace scoreline {

inline constexpr int anHour = 3'600'000;
/// cjson would change its numbers, its slash, its empty list and its order.
inline constexpr const char* awkwardPayload =
    R"({"to":"zoë/\"x\"","n":9007199254740991,"f":0.1234567890123456,"none":[]})";

/// A library's real producer and worker, from tests/peers. The names hold what the library lets them.
class LibraryPeer {
public:
    LibraryPeer(TestServer& server, const QString& library);
    Q_DISABLE_COPY_MOVE(LibraryPeer)
    ~LibraryPeer();

    /// `fields` are more fields of the order, as JSON without its braces.
    QByteArray order(const QByteArray& what, const QByteArray& fields = {});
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

/// Waits for the next line. Silence ends the test program.
QByteArray lineFrom(QIODevice& device);

} // namespace scoreline
