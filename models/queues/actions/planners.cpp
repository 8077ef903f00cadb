#include "models/queues/actions/planners.h"

namespace scoreline::queues {
namespace {

class ReadOnlyPlanner : public ActionPlanner {
public:
    using ActionPlanner::ActionPlanner;

    [[nodiscard]] QString effectOf(JobAction /*action*/) const override { return {}; }
    Task<PlannedBatch> plan(JobAction /*action*/, QList<FoundJob> /*jobs*/, QByteArray /*consumer*/,
                            FlowNotes& /*flows*/) override
    {
        co_return fail(
            ErrorKind::BadInput,
            tr("Scoreline only reads the queues of %1.").arg(libraryTitleOf(queue().address.library)));
    }
};

} // namespace

std::unique_ptr<ActionPlanner> plannerFor(Session& session, const DescribedQueue& queue)
{
    using Factory = std::unique_ptr<ActionPlanner> (*)(Session&, const DescribedQueue&);
    static const QHash<QString, Factory> all{{"bullmq", bullMqPlanner},
                                             {"bull", bullPlanner},
                                             {"bee-queue", beeQueuePlanner},
                                             {"sidekiq", sidekiqPlanner},
                                             {"rq", rqPlanner},
                                             {"laravel", laravelPlanner},
                                             {"streams", streamPlanner},
                                             {ownLibrary, ownQueuePlanner}};
    // A user's pattern may give a library's name to keys that are not in its layout.
    const Factory make = all.value(queue.library->library);
    return make != nullptr ? make(session, queue) : std::make_unique<ReadOnlyPlanner>(session, queue);
}

} // namespace scoreline::queues
