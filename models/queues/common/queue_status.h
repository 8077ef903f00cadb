#pragma once

#include "models/base/severity.h"
#include "models/queues/common/job.h"

namespace scoreline::queues {

/// Something that is wrong with a queue, and why.
struct QueueProblem {
    /// The id of a finding: no-worker, paused.
    QString cause;
    Severity severity = Severity::Warning;
    /// What is wrong, in one sentence.
    QString headline;
    QString explanation;
    QList<Fact> evidence;
    /// The sorted set that it is about. Empty for the queue as a whole.
    QByteArray key;
    /// A job that shows it.
    std::optional<QByteArray> jobId;
    std::optional<qsizetype> lane;
    /// Jobs in a sorted set of due times are later than their library tolerates.
    bool isOverdue = false;
    /// In the library's own terms.
    QString remedy;
};

/// How the number of waiting jobs has changed in the last minutes.
struct WaitingTrend {
    double perSecond = 0;
    Duration observed{};
    /// Set if it is falling.
    std::optional<Duration> emptyIn;
};

/// The one status of a queue that every face shows. A count of nullopt is unknown, or one that the library
/// does not keep.
struct QueueStatus {
    /// The unit of its times.
    ScoreCodec codec;
    /// nullopt for a key with plain scores, unless the clock is manual.
    std::optional<double> now;
    /// In the order of the source's lanes. A lane that queues share counts the jobs of all of them.
    QList<std::optional<qint64>> laneSizes;
    /// Only the key's name suggests that it is a queue.
    bool isGuess = false;

    std::optional<qint64> waiting;
    std::optional<qint64> delayed;
    std::optional<qint64> active;
    std::optional<qint64> failed;
    std::optional<qint64> workers;
    std::optional<bool> isPaused;
    /// Of a waiting job, or a delayed one that is due.
    std::optional<Duration> oldestWait;
    /// nullopt unless the waiting jobs are steadily rising or falling.
    std::optional<WaitingTrend> trend;
    /// In all its lanes, as far as they are known to be this queue's.
    qint64 jobs = 0;
    /// An estimate for its lanes and their records.
    std::optional<qint64> bytes;

    /// The waiting jobs, and the delayed ones that are due.
    std::optional<qint64> due;
    std::optional<qint64> expiredLeases;
    /// Set if only this many of the active jobs were checked for their locks.
    std::optional<qint64> locksChecked;
    /// The earliest due time among the waiting and delayed jobs.
    std::optional<double> firstDue;
    /// Counts the jobs that became done or dead. Only the difference between two reads is meaningful.
    std::optional<qint64> finishedSoFar;

    /// The most severe first.
    QList<QueueProblem> problems;
    /// Why jobs are not running, or would not run, as sentences: "The queue is paused."
    QStringList obstacles;
    /// Things that are healthy, or only possibly a problem, as sentences.
    QStringList observations;
    /// What could not be checked, as sentences: "Cannot tell whether a worker is connected: …"
    QStringList unknowns;
    /// The same by the id of the check that could not run.
    QList<std::pair<QString, Error>> unchecked;
    /// The error of the first lane that could not be counted.
    std::optional<Error> laneFailure;
    /// Set if another read after this pause would confirm or clear a suspicion.
    std::optional<Duration> recheckAfter;
};

} // namespace scoreline::queues
