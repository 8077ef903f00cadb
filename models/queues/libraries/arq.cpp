#include "models/base/values/bytes.h"
#include "models/queues/libraries/all_libraries.h"

namespace scoreline::queues {
namespace {

constexpr qint64 dueJobsChecked = 200;

/// A running job stays in the queue, marked only by a key of its own.
class ArqCode : public LibraryCode {
public:
    void addJobReads(const JobRead& read, ReadBatch& batch) const override;
    void refineJob(const JobRead& read, const BatchReplies& replies, double now) const override;
    Task<WorkerList> readWorkers(QueueReader& reader, DescribedQueue queue) const override;
    Task<Done> readLimits(QueueReader& reader, QueueEvidence& evidence) const override;
    void inspect(QueueEvidence& evidence) const override;
};

Command readInProgress(const DescribedQueue& queue, const QByteArray& id)
{
    return Command("PTTL", queue.address.prefix + "arq:in-progress:" + id);
}

void ArqCode::addJobReads(const JobRead& read, ReadBatch& batch) const
{
    batch.request("running", readInProgress(read.queue, read.snapshot.job.id), read.index);
}

void ArqCode::refineJob(const JobRead& read, const BatchReplies& replies, double now) const
{
    Job& job = read.snapshot.job;
    if (const qint64 left = replies.count("running", read.index).value_or(-2); left != -2 && job.lane) {
        job.state = JobState::Claimed;
        job.libraryState = "In progress";
        job.time = left >= 0 ? std::optional(now + static_cast<double>(left)) : std::nullopt;
    }
}

Task<WorkerList> ArqCode::readWorkers(QueueReader& reader, DescribedQueue queue) const
{
    const Command read("GETRANGE", queue.key(queue.library->workersKey), 0, 200);
    const Reply health = co_await reader.readOne(read);
    // All workers write one key, so it does not count them, and any that stops removes it.
    WorkerList list{.isKnown = health.bytes.isEmpty(), .mayLackSome = true};
    if (!list.isKnown) {
        list.observations << tr("A worker's last health check says: %1.").arg(previewText(health.bytes));
    }
    co_return list;
}

Task<Done> ArqCode::readLimits(QueueReader& reader, QueueEvidence& evidence) const
{
    const DescribedQueue& queue = evidence.queue;
    const BackingKey& set = queue.lanes.first().backingKeys.first();
    ReadBatch batch;
    batch.request("due", Command("ZRANGE", set.key, "-inf", evidence.status.now.value_or(reader.realNow()),
                                 "BYSCORE", "LIMIT", 0, dueJobsChecked, "WITHSCORES"));
    const BatchReplies listed = co_await reader.readUnmeasured(batch);
    const QList<BackingKeyItem> due = itemsIn(set, listed.at("due"));
    for (const BackingKeyItem& item : due) {
        batch.request(item.member, readInProgress(queue, item.member));
    }
    const BatchReplies marks = co_await reader.read(batch);
    if (const Result<Done> read = listed.checkAll().and_then([&](Done) { return marks.checkAll(); }); !read) {
        evidence.cannotTell("overdue", tr("which jobs are running"), read.error());
        co_return Done{};
    }
    evidence.runningDueJobs = 0;
    for (const BackingKeyItem& item : due) {
        if (marks.count(item.member) != -2) {
            ++*evidence.runningDueJobs;
        } else if (!evidence.firstUnclaimed) {
            evidence.firstUnclaimed = snapshotOf(queue, 0, item);
        }
    }
    if (evidence.runningDueJobs == dueJobsChecked) {
        evidence.runningDueJobs.reset();
        evidence.cannotTell(
            "overdue", tr("which jobs are waiting"),
            Error{ErrorKind::BadInput, tr("the first %1 due jobs are all running.").arg(dueJobsChecked), {}});
    }
    co_return Done{};
}

void ArqCode::inspect(QueueEvidence& evidence) const
{
    LaneReading& queued = evidence.lanes.first();
    if (!evidence.runningDueJobs) {
        // Any of the due jobs may be running.
        queued.past = PastJobs();
        queued.isCountOwn = false;
        evidence.status.waiting.reset();
    } else if (queued.past && *evidence.runningDueJobs > 0) {
        PastJobs& past = *queued.past;
        const std::optional<JobSnapshot>& next = evidence.firstUnclaimed;
        const bool isLate =
            next && evidence.ageOf(next->job.time) >= evidence.queue.library->toleratedLateness;
        past.count = std::max<qint64>(past.count - *evidence.runningDueJobs, 0);
        past.lateCount = isLate ? std::max<qint64>(past.lateCount - *evidence.runningDueJobs, 1) : 0;
        past.earliest = isLate ? next : std::nullopt;
        queued.first = next;
        evidence.status.waiting = past.count;
    }
}

} // namespace

const LibraryCode& arqCode()
{
    static const ArqCode code;
    return code;
}

} // namespace scoreline::queues
