#pragma once

#include "models/base/async/poller.h"
#include "models/keys/facts/key_facts.h"

namespace scoreline::inline keys {

/// The key that the window shows, kept up to date.
class OpenKey : public QObject {
    Q_OBJECT

public:
    /// Takes a key and the result of describing it. Returns the facts that stand for its queue, if its own do
    /// not name the queue.
    using QueueLookup = std::function<Task<std::optional<KeyFacts>>(QByteArray, Result<KeyFacts>)>;

    /// The same for a limiter's key that is not a plain sorted set. It is asked at each read. Once it has
    /// found a key of another type, it gets its own last answer in place of a description.
    using LimiterLookup = QueueLookup;

    explicit OpenKey(Session& session, QueueLookup findQueue = {}, LimiterLookup findLimiter = {});

    /// `known` are the facts of the key's queue or limiter, which spare the lookup.
    void open(const QByteArray& key, const std::optional<KeyFacts>& known = {});
    /// Starts over with the same key, queue and limiter.
    void reopen() { open(*m_name, std::optional(m_limiter ? m_limiter : m_queue)); }
    /// Reads again soon, because the key is known to have changed.
    void refresh() { m_poller.readSoon(); }
    /// While paused, it reads only when it is asked to.
    void setPaused(bool paused) { m_poller.setPaused(paused); }

    [[nodiscard]] const std::optional<QByteArray>& name() const { return m_name; }
    /// Incremented by each open(), even of the same key.
    [[nodiscard]] qint64 openCount() const { return m_openCount; }
    /// The last facts are kept after a lost connection, and cleared by any other error.
    [[nodiscard]] const std::optional<KeyFacts>& facts() const { return m_facts; }
    [[nodiscard]] const std::optional<Error>& problem() const { return m_problem; }
    /// By this machine's clock.
    [[nodiscard]] Instant readAt() const { return m_readAt; }
    /// When the key was seen to disappear, if it is still missing.
    [[nodiscard]] std::optional<Instant> vanishedAt() const { return m_vanishedAt; }
    [[nodiscard]] bool isLoading() const { return m_poller.isBehind(); }

signals:
    void changed();

private:
    Task<KeyFacts> read();
    Task<KeyFacts> readWithQueue();
    void take(const Result<KeyFacts>& facts);

    Session& m_session;
    QueueLookup m_findQueue;
    LimiterLookup m_findLimiter;
    std::optional<QByteArray> m_name;
    std::optional<KeyFacts> m_limiter;
    std::optional<KeyFacts> m_queue;
    bool m_queueWasSought = false;
    std::optional<KeyFacts> m_facts;
    std::optional<Error> m_problem;
    qint64 m_openCount = 0;
    Instant m_readAt;
    std::optional<Instant> m_vanishedAt;
    /// Used while the key is missing.
    Unit m_unitLastSeen = ScoreCodec().unit();
    Poller m_poller;
};

} // namespace scoreline::inline keys
