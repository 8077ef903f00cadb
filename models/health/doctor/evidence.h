#pragma once

#include "models/health/capacity/plan.h"
#include "models/health/capacity/reading.h"
#include "models/history/mark.h"
#include "models/history/sample.h"
#include "models/indexes/reconcile/reconciled.h"

#include <QMap>

namespace scoreline::history {
class SampleStore;
} // namespace scoreline::history

namespace scoreline::health {

/// From the start, the middle and the end of a set, a third each.
inline constexpr qint64 membersSampledForFindings = 48;
inline constexpr std::chrono::hours historyForFindings{24};

/// Of a Bull or BullMQ queue, those that have been active longest.
inline constexpr qint64 activeJobsChecked = 100;

/// What is known about keys beside the server.
struct LocalKnowledge {
    /// Null if nothing was ever sampled.
    history::SampleStore* store = nullptr;
    QList<GlobPlan> plans;
};

/// A range of scores that a check wants counted.
enum class Probe {
    Stale,
    Late,
    ExpiredLease,
    Ahead,
    Recent,
    TooHigh,
    TooLow,
    InSeconds,
    InMilliseconds,
    InMicroseconds,
    InNanoseconds,
};

struct Tally {
    qint64 count = 0;
    /// The one with the lowest score.
    Member first;
};

struct Orphans {
    qint64 lookedUp = 0;
    QList<Member> members;
};

/// All that the checks know about one key. What could not be read holds the reason.
struct KeyEvidence {
    /// Empty if no member can be in the range.
    [[nodiscard]] Result<Tally> tally(Probe probe) const { return tallies.value(probe); }
    /// By its role, which the name alone may suggest if its scores are times.
    [[nodiscard]] bool is(Role role) const;
    [[nodiscard]] bool isLibrarys() const;
    /// The length of a rate window in scores, if a pattern gives it.
    [[nodiscard]] std::optional<double> window() const;

    [[nodiscard]] std::optional<qint64> plannedMaximum() const;
    /// Only then are `marks` and `reading` filled.
    [[nodiscard]] bool plansMoreThanSize() const;

    KeyFacts facts;
    Result<double> now;
    /// Not changed by a hand-set clock, because a TTL is not.
    Instant runningTime;
    Clock::Source clockSource = Clock::Source::Local;
    /// As PTTL gives it: -1 for none, and -2 for a key that has gone.
    Result<qint64> ttl = -2;
    Result<QList<Member>> sample;
    QMap<Probe, Result<Tally>> tallies;
    Result<Orphans> orphans;
    /// The ids of active jobs without a lock. Only one key of a library's queue has them.
    Result<QList<QByteArray>> stalled;
    qint64 activeJobs = 0;
    /// What Reconcile last found on this connection, unless all of that has been put right since.
    std::optional<indexes::Reconciled> reconciled;
    Result<QList<history::Sample>> history;
    Plan plan;
    QList<history::Mark> marks;
    CapacityReading reading;
};

/// Three round trips for all the keys, and a few more where there are records, locks or plans.
Task<QList<Result<KeyEvidence>>> gatherEvidence(Session& session, QList<QByteArray> keys,
                                                LocalKnowledge known);

} // namespace scoreline::health
