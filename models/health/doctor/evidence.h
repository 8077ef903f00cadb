#pragma once

#include "models/health/capacity/capacity_reading.h"
#include "models/health/capacity/plan.h"
#include "models/history/mark.h"
#include "models/history/sample.h"
#include "models/history/sample_store.h"
#include "models/indexes/reconcile/reconciled.h"
#include "models/keys/session/read_batch.h"

namespace scoreline::health {

/// From the start, the middle and the end of a set, a third each.
inline constexpr qint64 membersSampledForFindings = 48;
inline constexpr std::chrono::hours historyForFindings{24};

/// What is known about keys locally rather than from the server.
struct LocalData {
    /// `nullptr` if nothing was ever sampled.
    history::SampleStore* store = nullptr;
    QList<GlobPlan> plans;
    /// `nullptr` on the command line.
    indexes::Reconciliations* reconciliations = nullptr;
};

/// A range of scores that a check wants counted.
enum class Probe {
    Stale,
    Late,
    InWindow,
    SeenLately,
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
    /// The member with the lowest score.
    Member first;
};

struct Orphans {
    qint64 lookedUp = 0;
    QList<Member> members;
};

/// Everything the checks know about one key. A value that could not be read holds the error.
struct KeyEvidence {
    /// Empty if no member can be in the range.
    [[nodiscard]] Result<Tally> tally(Probe probe) const { return tallies.value(probe); }
    /// A role guessed from the key's name counts only if the scores are timestamps.
    [[nodiscard]] bool is(Role role) const;
    [[nodiscard]] bool isThirdParty() const;
    /// A limiter's window length in score units, if a pattern sets it.
    [[nodiscard]] std::optional<double> window() const;

    [[nodiscard]] std::optional<qint64> plannedMaximum() const;
    /// `marks` and `reading` are filled only if this is true.
    [[nodiscard]] bool plansMoreThanSize() const;

    KeyFacts facts;
    Result<double> now;
    /// Ignores the manual clock, as TTLs do.
    Instant runningTime;
    Clock::Source clockSource = Clock::Source::Local;
    /// From PTTL: -1 for no TTL, and -2 if the key does not exist.
    Result<qint64> ttl = -2;
    Result<QList<Member>> sample;
    QMap<Probe, Result<Tally>> tallies;
    Result<Orphans> orphans;
    /// The mean memory of a member's record. nullopt if the records are not known or cannot be measured.
    std::optional<qint64> recordBytes;
    /// The memory of the key itself.
    std::optional<qint64> bytes;
    /// Where the first member is, if the scores may be geohashes: "40.748 N, 73.986 W".
    QString position;
    /// The status of its queue says whether its jobs are overdue.
    bool isInCheckedQueue = false;
    /// Reconcile's last result on this connection, unless it has all been repaired since.
    std::optional<indexes::Reconciled> reconciled;
    Result<QList<history::Sample>> history;
    Plan plan;
    QList<history::Mark> marks;
    CapacityReading reading;
};

/// Estimates the memory of one record from a few of the sample's. `meanBytes` must outlive the batch.
void requestRecordSize(ReadBatch& batch, const KeyFacts& facts, const QList<Member>& sample,
                       std::optional<qint64>& meanBytes);

/// Three round trips for all the keys, and a few more where there are records or plans.
Task<QList<Result<KeyEvidence>>> gatherEvidence(Session& session, QList<QByteArray> keys, LocalData known);

} // namespace scoreline::health
