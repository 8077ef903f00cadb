#include "models/queues/status/queue_counts.h"

namespace scoreline::queues {
namespace {

/// A total that is nullopt if it has no part, or a part that is unknown.
class Total {
public:
    void add(std::optional<qint64> part)
    {
        m_isKnown = m_isKnown && part;
        m_sum = m_sum.value_or(0) + part.value_or(0);
    }

    [[nodiscard]] std::optional<qint64> value() const { return m_isKnown ? m_sum : std::nullopt; }

private:
    std::optional<qint64> m_sum;
    bool m_isKnown = true;
};

std::optional<qint64> ownSizeOf(const LaneReading& reading)
{
    return reading.isCountOwn ? valueOf(reading.size) : std::nullopt;
}

std::optional<qint64> pastCountOf(const LaneReading& reading, const QueueStatus& status)
{
    return reading.isCountOwn && reading.size && reading.past && status.now
               ? std::optional(reading.past->count)
               : std::nullopt;
}

/// The check that depends most on this lane.
QString checkOf(const LibraryLane& lane)
{
    return QStringList{"overdue", "lease-expired", "never-trimmed", "failing"}.value(
        static_cast<qsizetype>(lane.state));
}

void countWorkers(QueueEvidence& evidence)
{
    QueueStatus& status = evidence.status;
    if (evidence.workerList.mayLackSome && evidence.workers.count == 0 && status.active != 0) {
        evidence.workers.count.reset();
    }
    status.workers = evidence.workers.count;
}

void noteOldestJobs(QueueEvidence& evidence, const LibraryLane& layout, const LaneReading& reading)
{
    QueueStatus& status = evidence.status;
    const auto noteWaiting = [&](std::optional<double> since) {
        status.oldestWait =
            std::max(status.oldestWait, since <= status.now ? evidence.ageOf(since) : std::nullopt);
    };
    // An installation's ready lane has the next job of each queue.
    QList<JobSnapshot> heads =
        evidence.queue.address.isInstallation() ? reading.sample.jobs : QList<JobSnapshot>();
    if (reading.first) {
        heads.append(*reading.first);
    }
    for (const JobSnapshot& head : std::as_const(heads)) {
        if (head.job.time && (!status.firstDue || head.job.time < status.firstDue)) {
            status.firstDue = head.job.time;
        }
        noteWaiting(layout.isReady ? head.readySince : head.job.time);
    }
    if (reading.past && reading.past->earliest) {
        noteWaiting(reading.past->earliest->job.time);
    }
    // The ends come from a sample, so one that has been next since may be gone.
    for (const JobSnapshot& job : reading.sample.ends) {
        const bool isBehindNext = reading.first && job.item.key != reading.first->item.key;
        noteWaiting(isBehindNext ? job.readySince : std::nullopt);
    }
}

void countExpiredLeases(QueueEvidence& evidence)
{
    QueueStatus& status = evidence.status;
    Total expired;
    expired.add(0);
    for (qsizetype lane = 0; lane < evidence.lanes.size(); ++lane) {
        if (evidence.queue.lanes[lane].meaning == Meaning::LeaseDeadline) {
            expired.add(pastCountOf(evidence.lanes[lane], status));
        }
    }
    // A library with locks has counted them itself, or said that it cannot.
    if (!status.expiredLeases && !status.locksChecked && !evidence.isUnchecked("lease-expired")) {
        status.expiredLeases = expired.value();
    }
}

void noteFailedRead(QueueEvidence& evidence, const LibraryLane& layout, const LaneReading& reading)
{
    if (reading.size && reading.past) {
        return;
    }
    const Error& error = reading.size ? reading.past.error() : reading.size.error();
    const QString question =
        reading.size ? tr("what is overdue in the %1 lane") : tr("what is in the %1 lane");
    evidence.cannotTell(checkOf(layout), question.arg(layout.title), error);
    evidence.status.laneFailure = evidence.status.laneFailure.value_or(error);
}

} // namespace

void countJobs(QueueEvidence& evidence)
{
    QueueStatus& status = evidence.status;
    const QList<LibraryLane>& layouts = evidence.queue.lanes;
    const bool hasReadyLane = std::ranges::any_of(layouts, &LibraryLane::isReady);
    Total waiting;
    Total delayed;
    Total active;
    Total failed;
    Total bytes;
    for (qsizetype lane = 0; lane < layouts.size(); ++lane) {
        const LibraryLane& layout = layouts[lane];
        const LaneReading& reading = evidence.lanes[lane];
        const std::optional<qint64> size = ownSizeOf(reading);
        status.laneSizes.append(reading.sizeOfAllQueues ? reading.sizeOfAllQueues : size);
        noteFailedRead(evidence, layout, reading);
        status.jobs += size.value_or(0);
        if (layout.isReady) {
            waiting.add(size);
        } else if (layout.meaning == Meaning::Due && !hasReadyLane) {
            const std::optional<qint64> due = pastCountOf(reading, status);
            waiting.add(due);
            delayed.add(due ? std::optional(std::max<qint64>(*size - *due, 0)) : std::nullopt);
        } else if (layout.meaning == Meaning::Due) {
            delayed.add(size);
        } else if (layout.state == JobState::Claimed) {
            active.add(size);
        } else if (layout.state == JobState::Dead) {
            failed.add(size);
            evidence.cannotTell(checkOf(layout), tr("why its jobs failed"),
                                reading.sample.jobs.value(0).recordFailure);
        }
        // Active jobs come and go between samples, and take little.
        if (size == 0 || reading.sample.bytesPerJob || layout.state != JobState::Claimed) {
            const bool isKnown = size == 0 || (size && reading.sample.bytesPerJob);
            bytes.add(isKnown ? std::optional(*size * reading.sample.bytesPerJob.value_or(0)) : std::nullopt);
        }
    }
    // Bull and BullMQ keep waiting jobs in lists, which are read only once it is known which of the two it
    // is.
    status.waiting = evidence.queue.address.library == "bull-family" ? std::nullopt : waiting.value();
    status.delayed = delayed.value();
    status.active = evidence.runningDueJobs ? evidence.runningDueJobs : active.value();
    status.failed = failed.value();
    status.bytes = bytes.value();
    countWorkers(evidence);
}

void measureWaiting(QueueEvidence& evidence)
{
    QueueStatus& status = evidence.status;
    Total due;
    due.add(0);
    bool isOldestKnown = true;
    for (qsizetype lane = 0; lane < evidence.lanes.size(); ++lane) {
        const LibraryLane& layout = evidence.queue.lanes[lane];
        const LaneReading& reading = evidence.lanes[lane];
        if (layout.isReady || layout.meaning == Meaning::Due) {
            due.add(layout.isReady ? ownSizeOf(reading) : pastCountOf(reading, status));
            isOldestKnown = isOldestKnown && (!layout.isReady || !reading.first || reading.first->readySince);
            noteOldestJobs(evidence, layout, reading);
        }
    }
    status.oldestWait = isOldestKnown ? status.oldestWait : std::nullopt;
    status.due = due.value();
    countExpiredLeases(evidence);
}

} // namespace scoreline::queues
