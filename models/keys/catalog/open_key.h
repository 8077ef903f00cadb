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

    explicit OpenKey(Session& session, QueueLookup findQueue = {});

    /// `queue` spares the lookup.
    void open(const QByteArray& key, const std::optional<KeyFacts>& queue = {});
    /// Starts over with the same key and queue.
    void reopen() { open(*m_name, std::optional(m_queue)); }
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
    void take(const Result<KeyFacts>& facts);

    Session& m_session;
    QueueLookup m_findQueue;
    std::optional<QByteArray> m_name;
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
