#pragma once

#include "models/queues/records/described_queue.h"
#include "models/server/redis/clock.h"

namespace scoreline::queues {

/// A job must meet every condition that is set. Texts match as substrings, in any letter case.
struct JobFilter {
    /// In the id, the name or the decoded payload.
    QByteArray text;
    /// `text` may be in the error instead.
    bool searchesErrors = false;
    /// In the error. An error group's text, with its masks, matches that group.
    QByteArray error;
    /// ErrorPattern::key() of the error.
    std::optional<QByteArray> errorKey;
    QByteArray name;
    /// In Scoreline's word or the library's.
    QString state;
    std::optional<Moment> from;
    std::optional<Moment> to;
    /// `from` and `to` are about the scores, also where those say how long a job is kept.
    bool timesAreScores = false;
    /// Only jobs that have failed, with the time of that failure as their time.
    bool onlyFailures = false;
    /// Leaves out the lanes for which it is false.
    std::function<bool(const DescribedQueue& queue, qsizetype lane)> includesLane;
};

/// The part of one key that a search walks.
struct SearchedKey {
    qsizetype lane = 0;
    BackingKey backingKey;
    /// In the queue's unit.
    ScoreRange times;
    /// The jobs' times are the scores of this sorted set.
    bool isByScore = false;
};

/// Failed jobs come first.
Result<QList<SearchedKey>> keysToSearch(const DescribedQueue& queue, const JobFilter& filter,
                                        const Clock& clock);

/// False if the filter leaves out the lane, whatever its keys are.
bool mayInclude(const JobFilter& filter, const DescribedQueue& queue, qsizetype lane);

/// Fails if the word is a state in none of the queues.
Result<Done> checkStateName(const QString& state, const QList<DescribedQueue>& queues);

} // namespace scoreline::queues
