#include "models/base/values/raw_json.h"
#include "models/queues/actions/node_queue_planner.h"
#include "models/queues/actions/planners.h"
#include "models/queues/records/job_snapshot.h"

namespace scoreline::queues {
namespace {

class BeeQueuePlanner : public NodeQueuePlanner {
public:
    using NodeQueuePlanner::NodeQueuePlanner;

    [[nodiscard]] QString effectOf(JobAction action) const override;
    Task<PlannedBatch> plan(JobAction action, QList<FoundJob> jobs, QByteArray consumer,
                            FlowNotes& flows) override;
    Task<PlannedAddition> planAddition(JobDraft draft) override;
    Task<JobDraft> draftOf(FoundJob job) override;
};

QString BeeQueuePlanner::effectOf(JobAction action) const
{
    if (action == JobAction::Remove) {
        return tr("As with bee-queue's remove(), a job's record goes with it.");
    }
    return action == JobAction::Retry ? tr("As with bee-queue's retry(), a job moves to the waiting list.")
                                      : tr("A job moves to the waiting list, as when bee-queue activates it. "
                                           "That wakes an idle worker.");
}

Task<PlannedBatch> BeeQueuePlanner::plan(JobAction action, QList<FoundJob> jobs, QByteArray /*consumer*/,
                                         FlowNotes& /*flows*/)
{
    const QByteArray hash = key("jobs");
    const QList<Command> reads =
        mapped(jobs, [&](const FoundJob& job) { return Command("HGET", hash, job.id); });
    const QList<Reply> records = co_await client().callAll(reads);
    PlannedBatch batch;
    for (const FoundJob& job : std::as_const(jobs)) {
        const Reply& record = records[batch.jobs.size()];
        PlannedJob& planned = batch.jobs.emplaceBack(takeFromLane(job));
        // The set of failed jobs has no times, so only the error shows that a job has failed again.
        const QByteArray error = JobFields(*queue().library, record.bytes, {}).error();
        if (!error.startsWith(job.error) && !record.isNil()) {
            planned.skipReason = changedMeanwhileText();
        } else if (record.isNil() && action != JobAction::Remove) {
            planned.skipReason = recordIsMissingText();
        }
        if (!planned.skipReason.isEmpty()) {
            continue;
        }
        planned.write.guards.prepend(Guard::is(Command("HSTRLEN", hash, job.id), record.bytes.size()));
        if (action != JobAction::Remove) {
            planned.write.writes.prepend(Command("LPUSH", key("waiting"), job.id));
        } else if (!record.isNil()) {
            planned.write.writes << Command("HDEL", hash, job.id) << Command("SREM", key("stalling"), job.id);
            planned.undo.first().guards << Guard::is(Command("HEXISTS", hash, job.id), 0);
            planned.undo.first().writes.prepend(Command("HSET", hash, job.id, record.bytes));
        }
    }
    co_return batch;
}

Task<PlannedAddition> BeeQueuePlanner::planAddition(JobDraft draft)
{
    const QByteArray payload = co_await payloadOf(draft);
    const NumberedJob job = co_await numberJob(draft.id);
    const qint64 now = realNow();
    const qint64 due = now + std::chrono::ceil<std::chrono::milliseconds>(draft.delay).count();
    QByteArrayList options = fieldsExcept(draft.options, {"timestamp", "stacktraces", "delay", "retries"});
    options << "\"timestamp\":" + QByteArray::number(now) << "\"stacktraces\":[]";
    if (draft.maxAttempts > 1) {
        options << "\"retries\":" + QByteArray::number(*draft.maxAttempts - 1);
    }
    if (due > now) {
        options << "\"delay\":" + QByteArray::number(due);
    }
    const QByteArray record = R"({"data":)" + payload + R"(,"options":{)" + options.join(',') +
                              R"(},"status":"created","progress":0})";
    // Unlike Bull, bee-queue does not count a job that has an id of its own.
    PlannedAddition addition{job.id};
    addition.write.guards << Guard::is(Command("HEXISTS", key("jobs"), job.id), 0);
    addition.write.writes << Command("HSET", key("jobs"), job.id, record);
    if (job.id == QByteArray::number(job.number)) {
        addition.write.writes << job.writes;
    }
    if (due > now) {
        addition.write.writes << Command("ZADD", key("delayed"), due, job.id)
                              << Command("PUBLISH", key("earlierDelayed"), due);
    } else {
        addition.write.writes << Command("LPUSH", key("waiting"), job.id);
    }
    co_return addition;
}

Task<JobDraft> BeeQueuePlanner::draftOf(FoundJob job)
{
    const Command read("HGET", key("jobs"), job.id);
    const Reply stored = co_await client().call(read);
    const RawJson record(stored.bytes);
    if (!record.isObject()) {
        co_return fail(ErrorKind::Conflict, tr("The job's record no longer exists."));
    }
    co_return JobDraft{.payload = record.raw("data"), .options = record.raw("options")};
}

} // namespace

std::unique_ptr<ActionPlanner> beeQueuePlanner(Session& session, const DescribedQueue& queue)
{
    return std::make_unique<BeeQueuePlanner>(session, queue);
}

} // namespace scoreline::queues
