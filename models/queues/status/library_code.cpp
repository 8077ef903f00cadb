#include "models/queues/status/library_code.h"

#include "models/base/async/concurrent_task.h"
#include "models/queues/descriptions/queue_names.h"

namespace scoreline::queues {

Task<QList<JobSnapshot>> LibraryCode::resolveIds(QueueReader& /*reader*/, DescribedQueue /*queue*/,
                                                 QList<JobSnapshot> snapshots) const
{
    co_return snapshots;
}

Task<Done> LibraryCode::readLanes(QueueReader& /*reader*/, QueueEvidence& /*evidence*/) const
{
    co_return Done{};
}

Task<WorkerList> LibraryCode::readWorkers(QueueReader& reader, DescribedQueue queue) const
{
    if (queue.library->states.isEmpty()) {
        co_return fail(
            ErrorKind::BadInput,
            tr("Scoreline knows only the sorted sets of %1.").arg(libraryTitleOf(queue.address.library)));
    }
    if (queue.library->workerCommand.isEmpty()) {
        co_return WorkerList();
    }
    // A connection does not show which queue it waits for, so only the absence of all proves something.
    const ClientList clients = co_await readClientList(reader, keyOf(queue.address));
    co_return WorkerList{.isKnown = clients.lastCommands.value(queue.library->workerCommand) == 0,
                         .uncertain = clients.workersUsing(queue.library->workerCommand)};
}

Task<Done> LibraryCode::readLimits(QueueReader& /*reader*/, QueueEvidence& /*evidence*/) const
{
    co_return Done{};
}

Task<QList<QueueProblem>> LibraryCode::findProblems(QueueReader& /*reader*/, DescribedQueue /*queue*/,
                                                    double /*now*/) const
{
    co_return QList<QueueProblem>();
}

Task<RecentOutcomes> LibraryCode::readLoggedOutcomes(QueueReader& /*reader*/, DescribedQueue /*queue*/,
                                                     double /*now*/) const
{
    co_return RecentOutcomes();
}

Task<JobDetails> LibraryCode::readJobDetails(QueueReader& /*reader*/, DescribedQueue /*queue*/,
                                             Job /*job*/) const
{
    co_return JobDetails();
}

Task<QHash<QByteArray, JobRuns>> LibraryCode::readLoggedRuns(QueueReader& /*reader*/,
                                                             DescribedQueue /*queue*/) const
{
    co_return QHash<QByteArray, JobRuns>();
}

Task<ScheduleList> LibraryCode::readSchedules(QueueReader& /*reader*/, DescribedQueue /*queue*/) const
{
    co_return ScheduleList();
}

QList<JobAttempt> LibraryCode::attemptsIn(const JobFields& fields, JobState state) const
{
    using Outcome = JobAttempt::Outcome;
    const std::optional<double> started = fields.time("started");
    const std::optional<double> ended = state == JobState::Claimed ? std::nullopt : fields.time("finished");
    if (!started || (!ended && state != JobState::Claimed)) {
        return {};
    }
    const std::optional<double> ready = fields.time("ready");
    const Outcome ending = state == JobState::Done ? Outcome::Completed : Outcome::Failed;
    return {{ready <= started ? ready : std::nullopt, started, ended, ended ? ending : Outcome::Running}};
}

Task<QList<QueueProblem>> findTogether(Task<QList<QueueProblem>> first, Task<QList<QueueProblem>> second)
{
    const Origin origin = co_await currentOrigin();
    ConcurrentTask<QList<QueueProblem>> finding(std::move(first), origin);
    const QList<QueueProblem> later = co_await std::move(second);
    const QList<QueueProblem> earlier = co_await finding.join();
    co_return earlier + later;
}

} // namespace scoreline::queues
