#pragma once

#include "models/traces/replay/planned_step.h"
#include "models/traces/steps/trace.h"

#include <deque>
#include <set>

namespace scoreline::traces {

/// Turns a recording's events into commands for the private server. It supplies what MONITOR does not show:
/// the expiry of keys, and the serving of blocked clients. It sends only commands that have a rule.
class Planner {
public:
    /// It adds keys and clients to the trace. `hasExpireOptions` is false for Redis 6.2.
    Planner(Trace& trace, bool hasExpireOptions);

    /// True if the batch must be run before this event is planned.
    [[nodiscard]] static bool needsSizes(const Event& event);
    /// Expires what is due. Time stands still within a group.
    void beginGroup(Instant time);
    void plan(Event event);
    /// True if a key that clients wait for has been written.
    [[nodiscard]] bool mayServe() const { return !m_readyKeys.empty(); }
    /// Serves the next client that waits for a key with items. The batch must have been run.
    void serveOne();

    [[nodiscard]] ReplayBatch& batch() { return m_batch; }
    /// Takes note of a step's replies, and gives it its sizes.
    void learn(PlannedStep& planned, const Replies& replies);

    static const Script& expireScript();

private:
    struct Waiter {
        Pop pop;
        Step step;
        /// For a client that was blocked before the recording.
        Instant until = Instant::max();
    };

    struct Key {
        // As of the last event that was planned.
        bool isKnown = false;
        bool maybeSortedSet = false;
        /// Upper bounds, for the size of replies.
        qint64 items = 0;
        qint64 longestItem = 0;
        std::optional<qint64> deadline;
        /// The clients that began to wait for it, each with the group of its pop, the earliest first.
        QList<std::pair<int, qint64>> waiting;

        // As of the last batch that was run.
        const KeyType* type = nullptr;
        std::optional<qint64> size = 0;
    };

    int keyNumber(const QByteArray& name);
    Key& keyOf(const Step& step) { return m_keys[static_cast<std::size_t>(step.key)]; }
    [[nodiscard]] const QByteArray& nameOf(const Step& step) const { return m_trace.keys.at(step.key).name; }
    PlannedStep& addStep(Step step, PlannedStep::Kind kind = PlannedStep::Kind::Step);

    void planContents(const Event& event);
    void planTtl(const Event& event);
    void planCommand(Event event);
    void planRead(Step step, bool isReplayed);
    void planNamedMembers(Step step);
    void planRangeRemoval(Step step);
    void planPop(Step step, const Pop& pop);
    void planOneKeyPop(Step step, const Pop& pop);
    void planWrite(Step step);
    void planFromOtherKeys(const Step& step, const Words& keys);
    void planUnknown(Step step);

    /// Reads all members if the key may be a sorted set and is not too large for one reply.
    qsizetype readMembers(PlannedStep& planned);
    [[nodiscard]] bool reserveReply(const Key& key, std::optional<qint64> count);
    void noteWrite(PlannedStep& planned, const KeyType* type);
    void expectExpiry(int key, qint64 deadline, bool replacesEarlier);
    void expireUpTo(qint64 milliseconds);
    void planExpiry(int key, qint64 deadline);
    void wait(const Waiter& waiter);
    [[nodiscard]] bool isWaiting(const std::pair<int, qint64>& entry) const;

    Trace& m_trace;
    bool m_hasExpireOptions;
    ReplayBatch m_batch;
    std::deque<Key> m_keys;
    /// When a key may expire, in Unix milliseconds. The private server knows whether it does.
    std::set<std::pair<qint64, int>> m_deadlines;
    /// By client.
    QHash<int, Waiter> m_waiters;
    std::set<int> m_readyKeys;
    qint64 m_group = 0;
    Instant m_groupTime;
    Instant m_time;
};

} // namespace scoreline::traces
