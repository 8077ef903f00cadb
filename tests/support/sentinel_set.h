#pragma once

#include "tests/support/test_server.h"

#include <deque>

namespace scoreline {

/// A real primary with one replica, and Sentinels that watch it as `shop`. The Sentinels' login is `watcher`
/// with `sentinelPassword`.
class SentinelSet {
public:
    static constexpr const char* sentinelPassword = "secret-of-the-sentinel";

    /// Returns once every Sentinel knows the replica and the other Sentinels.
    explicit SentinelSet(int sentinelCount = 1);
    Q_DISABLE_COPY_MOVE(SentinelSet)
    ~SentinelSet();

    /// Through the first Sentinel, as the servers' administrator.
    [[nodiscard]] Login login() const;
    /// A login to a Sentinel itself.
    [[nodiscard]] Login sentinelLogin(int sentinel = 0) const;
    /// Tells the first Sentinel to promote the replica, without waiting for the failover.
    void startFailover();
    void killSentinel(int sentinel);

    /// The initial primary and the initial replica.
    [[nodiscard]] TestServer& first() { return m_first; }
    [[nodiscard]] TestServer& second() { return m_second; }

private:
    void startSentinel();
    /// Returns the raw RESP reply.
    [[nodiscard]] QByteArray ask(int sentinel, const QByteArray& line) const;

    TestServer m_first;
    TestServer m_second;
    QTemporaryDir m_folder;
    QList<int> m_ports;
    std::deque<QProcess> m_sentinels;
};

} // namespace scoreline
