#include "models/base/decoding/decoding.h"
#include "models/queues/actions/planners.h"
#include "models/queues/jobs/job_changes.h"

namespace scoreline::queues {
namespace {

JobChange ownChangeFor(JobAction action)
{
    return {action == JobAction::Retry ? JobChange::Kind::Retry : JobChange::Kind::Promote};
}

/// Retries and promotions go through the queue's own scripts.
class OwnQueuePlanner : public ActionPlanner {
public:
    using ActionPlanner::ActionPlanner;

    [[nodiscard]] QString effectOf(JobAction action) const override
    {
        return action == JobAction::Remove ? tr("A job's record, payload and idempotency key go with it.")
                                           : ownChangeFor(action).effect();
    }
    Task<PlannedBatch> plan(JobAction action, QList<FoundJob> jobs, QByteArray consumer,
                            FlowNotes& flows) override;

    Task<Done> checkSafety(Force force) override
    {
        m_facts = co_await describeKey(session(), queue().address.name);
        co_return checkWriteAs(Role::Queue, session(), m_facts, force);
    }

    [[nodiscard]] bool hasOwnScript(JobAction action) const override { return action != JobAction::Remove; }

    Task<Reply> runOwnScript(JobAction action, QList<QByteArray> ids) override
    {
        const JobChange wanted = ownChangeFor(action);
        const QList<ChangedJob> changed = co_await changeJobs(session(), m_facts, wanted, ids, Force::Yes);
        Reply outcomes{.type = Reply::Type::Array};
        for (const ChangedJob& job : changed) {
            outcomes.items.push_back({.type = Reply::Type::Integer, .integer = job.accepted ? 1 : 0});
        }
        co_return outcomes;
    }

    Task<JobDraft> draftOf(FoundJob job) override
    {
        const Command read("HGET", m_keys.jobs, "payload:" + job.id);
        const Reply payload = co_await client().call(read);
        // A text field would not give these back as they were.
        if (!isReadableText(payload.bytes) || payload.bytes.contains('\r')) {
            co_return fail(ErrorKind::BadInput,
                           tr("This job's payload is not plain text, so it cannot be edited here."),
                           tr("Add it with job add --payload-file."));
        }
        co_return JobDraft{.payload = payload.bytes};
    }

private:
    [[nodiscard]] PlannedJob planRemoval(const FoundJob& job, const Reply& record,
                                         const Reply& keyHolder) const;

    QueueKeys m_keys{queue().address.name};
    KeyFacts m_facts;
};

Task<PlannedBatch> OwnQueuePlanner::plan(JobAction action, QList<FoundJob> jobs, QByteArray /*consumer*/,
                                         FlowNotes& /*flows*/)
{
    const bool isRemoval = action == JobAction::Remove;
    QList<Command> reads = mapped(jobs, [&](const FoundJob& job) {
        return isRemoval ? Command("HMGET", m_keys.jobs, "job:" + job.id, "payload:" + job.id,
                                   "idempotency:" + job.id)
                         : Command("ZSCORE", job.item.key, job.id);
    });
    reads << Command("ZSCORE", m_keys.meta, "layout");
    const QList<Reply> records = co_await client().callAll(reads);
    if (records.last().score() > 1) {
        co_return fail(
            ErrorKind::BadInput,
            tr("This queue has layout %1, which is from a newer release.").arg(*records.last().score()),
            tr("Nothing was written."));
    }
    reads.clear();
    for (qsizetype index = 0; isRemoval && index < jobs.size(); ++index) {
        reads << Command("HGET", m_keys.jobs, "id-of:" + records[index].at(2).bytes);
    }
    const QList<Reply> keyHolders = co_await client().callAll(reads);
    PlannedBatch batch;
    for (qsizetype index = 0; index < jobs.size(); ++index) {
        if (isRemoval) {
            batch.jobs << planRemoval(jobs[index], records[index], keyHolders[index]);
        } else {
            batch.jobs << PlannedJob::skipped(
                records[index].score() == jobs[index].item.score ? QString() : changedMeanwhileText());
        }
    }
    co_return batch;
}

PlannedJob OwnQueuePlanner::planRemoval(const FoundJob& job, const Reply& record,
                                        const Reply& keyHolder) const
{
    PlannedJob planned = takeFromLane(job);
    if (!planned.skipReason.isEmpty()) {
        return planned;
    }
    // Another program may add an id again while it is claimed.
    planned.write.guards << Guard::is(Command("ZSCORE", m_keys.leases, job.id), QByteArray())
                         << Guard::is(Command("HSTRLEN", m_keys.jobs, "job:" + job.id),
                                      record.at(0).bytes.size());
    planned.undo.first().guards << Guard::is(Command("HEXISTS", m_keys.jobs, "job:" + job.id), 0);
    const QList<QByteArray> fields{"job:" + job.id, "payload:" + job.id, "idempotency:" + job.id};
    for (qsizetype index = 0; index < fields.size(); ++index) {
        if (!record.at(index).isNil()) {
            planned.write.writes << Command("HDEL", m_keys.jobs, fields[index]);
            planned.undo.first().writes
                << Command("HSET", m_keys.jobs, fields[index], record.at(index).bytes);
        }
    }
    if (!record.at(2).isNil() && keyHolder.bytes == job.id) {
        const QByteArray field = "id-of:" + record.at(2).bytes;
        planned.write.writes << Command("HDEL", m_keys.jobs, field);
        planned.undo.first().guards << Guard::is(Command("HEXISTS", m_keys.jobs, field), 0);
        planned.undo.first().writes << Command("HSET", m_keys.jobs, field, job.id);
    }
    return planned;
}

} // namespace

std::unique_ptr<ActionPlanner> ownQueuePlanner(Session& session, const DescribedQueue& queue)
{
    return std::make_unique<OwnQueuePlanner>(session, queue);
}

} // namespace scoreline::queues
