#include "models/base/values/bytes.h"
#include "models/base/values/number_text.h"
#include "models/base/values/time_text.h"
#include "models/queues/descriptions/queue_names.h"
#include "models/queues/libraries/all_libraries.h"

namespace scoreline::queues {
namespace {

enum CeleryLane { WaitingTasks, Unacked };

constexpr Duration defaultVisibilityTimeout = 1h;
/// Workers look for tasks to restore about this often.
constexpr Duration restoreInterval = 5min;

class CeleryCode : public LibraryCode {
public:
    void addJobReads(const JobRead& read, ReadBatch& batch) const override;
    void refineJob(const JobRead& read, const BatchReplies& replies, double now) const override;
    [[nodiscard]] bool isAliasOf(const QByteArray& member, const QByteArray& id) const override;
    void refineFoundJob(FoundJob& job, const Reply& error) const override;
    Task<WorkerList> readWorkers(QueueReader& reader, DescribedQueue queue) const override;
    void inspect(QueueEvidence& evidence) const override;
};

QByteArray bodyOf(const QByteArray& quoted)
{
    const auto body = QByteArray::fromBase64Encoding(QByteArray(quoted).replace('"', ""),
                                                     QByteArray::AbortOnBase64DecodingErrors);
    return body ? *body : quoted;
}

QByteArray deliveryTagIn(const QByteArray& unacked)
{
    const LibraryDescription& celery = descriptionOf("celery");
    return JobFields(celery, unacked, celery.states[Unacked].record.root).text("tag");
}

/// Finds the tasks that a worker holds for longer than the broker waits for their acknowledgement.
std::optional<QueueProblem> checkVisibilityTimeout(const QueueEvidence& evidence)
{
    const QList<JobSnapshot>& held = evidence.lanes[Unacked].sample.jobs;
    // The timeout is not stored, but a task that was not restored in time shows that it is longer.
    const bool isRaised =
        evidence.status.workers != 0 && std::ranges::any_of(held, [&](const JobSnapshot& task) {
            return evidence.ageOf(task.job.claimedAt) > defaultVisibilityTimeout + restoreInterval;
        });
    QHash<QByteArray, qint64> copies;
    QList<JobSnapshot> late;
    qint64 redelivered = 0;
    for (const JobSnapshot& task : held) {
        const std::optional<double> eta = task.fields.time("due");
        const bool isCopy = ++copies[task.job.id] > 1;
        const double limit = evidence.queue.codec.lengthOf(defaultVisibilityTimeout);
        if (isCopy || (!isRaised && eta && task.job.claimedAt && *eta - *task.job.claimedAt > limit)) {
            late.append(task);
            redelivered += task.fields.text("redelivered") == "true" ? 1 : 0;
        }
    }
    if (late.isEmpty()) {
        return std::nullopt;
    }
    const JobSnapshot& first = late.first();
    const std::optional<double> eta = first.fields.time("due");
    QueueProblem problem{.cause = "delivered-twice",
                         .key = keyOf(evidence.queue.address.installation()),
                         .jobId = first.job.id,
                         .lane = Unacked};
    problem.headline =
        eta ? countText(late.size(), tr("%1 task waits in a worker for an ETA %2."),
                        tr("%1 tasks wait in a worker for an ETA %2."))
                  .arg(evidence.relativeText(*eta))
            : tr("The task %1 has been delivered more than once.").arg(previewText(first.job.id, 60));
    problem.explanation =
        tr("A task that is not acknowledged within visibility_timeout, 1 h unless it was raised, "
           "is delivered again, and runs once for each delivery.");
    if (redelivered > 0) {
        problem.explanation += u' ' + countText(redelivered, tr("%1 was redelivered already."),
                                                tr("%1 were redelivered already."));
    }
    problem.evidence = {
        {tr("Task"), tr("%1 (%2)").arg(previewText(first.job.id, 60), previewText(first.job.name, 60))},
        {tr("Checked"), tr("%1 unacknowledged tasks").arg(countText(held.size()))}};
    if (first.job.claimedAt) {
        problem.evidence.append({tr("Delivered"), evidence.relativeText(*first.job.claimedAt)});
    }
    return problem;
}

void CeleryCode::addJobReads(const JobRead& read, ReadBatch& batch) const
{
    if (read.snapshot.job.lane == Unacked) {
        batch.request("delivered",
                      Command("ZSCORE", keyOf(read.queue.address.installation()),
                              deliveryTagIn(read.snapshot.item.member)),
                      read.index);
    }
}

void CeleryCode::refineJob(const JobRead& read, const BatchReplies& replies, double now) const
{
    JobSnapshot& snapshot = read.snapshot;
    Job& job = snapshot.job;
    job.attempt = wholeNumber(snapshot.fields.number("retries"));
    job.claimedAt = millisecondsIn(replies.at("delivered", read.index).bytes);
    if (read.depth != Depth::Full) {
        return;
    }
    if (job.payload) {
        job.payload = bodyOf(*job.payload);
    }
    snapshot.addEvent(job.claimedAt, tr("delivered to a worker"));
    if (const std::optional<double> eta = snapshot.fields.time("due"); eta > now) {
        snapshot.notes << tr("Its ETA is %1, and a worker holds it until then.").arg(relativeTime(*eta, now));
    }
    if (!job.lane) {
        snapshot.notes << tr(
            "Celery removes a task from the broker when it starts, unless it has acks_late.");
    }
}

bool CeleryCode::isAliasOf(const QByteArray& member, const QByteArray& id) const
{
    return deliveryTagIn(member) == id;
}

void CeleryCode::refineFoundJob(FoundJob& job, const Reply& /*error*/) const
{
    job.payload = bodyOf(job.payload);
}

Task<WorkerList> CeleryCode::readWorkers(QueueReader& reader, DescribedQueue queue) const
{
    const ClientList clients = co_await readClientList(reader, keyOf(queue.address));
    const qint64 connections = clients.lastCommands.value(queue.library->workerCommand);
    // A worker with room for a task waits in BRPOP, which does not show its queues.
    co_return WorkerList{.isKnown = connections == 0,
                         .uncertain = clients.workersUsing(queue.library->workerCommand),
                         .areAllIdle = connections > 0 && clients.blockedCommands.value(
                                                              queue.library->workerCommand) == connections};
}

void CeleryCode::inspect(QueueEvidence& evidence) const
{
    QueueStatus& status = evidence.status;
    const QList<JobSnapshot>& held = evidence.lanes[Unacked].sample.jobs;
    const qint64 withEta = std::ranges::count_if(
        held, [&](const JobSnapshot& task) { return task.fields.time("due") > status.now; });
    if (status.active == held.size()) {
        status.delayed = withEta;
        *status.active -= withEta;
    } else if (withEta > 0) {
        status.active.reset();
    }
    if (const std::optional<QueueProblem> problem = checkVisibilityTimeout(evidence)) {
        evidence.libraryProblems.append(*problem);
    }
}

} // namespace

const LibraryCode& celeryCode()
{
    static const CeleryCode code;
    return code;
}

} // namespace scoreline::queues
