#include "models/queues/actions/planners.h"
#include "models/queues/records/job_snapshot.h"

namespace scoreline::queues {
namespace {

class StreamPlanner : public ActionPlanner {
public:
    using ActionPlanner::ActionPlanner;

    [[nodiscard]] QString effectOf(JobAction action) const override
    {
        return action == JobAction::Claim
                   ? tr("An entry becomes pending for the other consumer, which gets it when it reads its "
                        "own "
                        "pending entries, from the id 0. That does not count as a delivery.")
                   : tr("An entry is no longer pending, so no consumer gets it again. It stays in the "
                        "stream.");
    }

    Task<PlannedBatch> plan(JobAction action, QList<FoundJob> jobs, QByteArray consumer,
                            FlowNotes& /*flows*/) override
    {
        const QByteArray& stream = queue().address.name;
        const QByteArray& group = queue().address.group;
        if (action == JobAction::Claim && consumer.isEmpty()) {
            co_return fail(ErrorKind::BadInput, tr("The consumer's name is empty."));
        }
        PlannedBatch batch;
        for (const FoundJob& job : std::as_const(jobs)) {
            const Command pending("XPENDING", stream, group, job.id, job.id, 1);
            const QByteArray deliveries = QByteArray::number(wholeNumber(job.item.score));
            PlannedJob& planned = batch.jobs.emplaceBack();
            planned.write.guards << Guard::is(pending, job.item.member + ' ' + deliveries);
            planned.write.writes << (action == JobAction::Claim
                                         ? Command("XCLAIM", stream, group, consumer, 0, job.id, "JUSTID")
                                         : Command("XACK", stream, group, job.id));
            GuardedWrite& undo = planned.undo.emplaceBack();
            undo.guards << Guard::is(pending, QByteArray())
                        << Guard::is(Command("XRANGE", stream, job.id, job.id), job.id);
            undo.writes << Command("XCLAIM", stream, group, job.item.member, 0, job.id, "RETRYCOUNT",
                                   deliveries, "FORCE", "JUSTID");
        }
        co_return batch;
    }
};

} // namespace

std::unique_ptr<ActionPlanner> streamPlanner(Session& session, const DescribedQueue& queue)
{
    return std::make_unique<StreamPlanner>(session, queue);
}

} // namespace scoreline::queues
