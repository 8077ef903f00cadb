#include "models/queues/status/library_code.h"

#include "models/base/async/concurrent_task.h"
#include "models/base/values/bytes.h"
#include "models/base/values/number_text.h"
#include "models/queues/descriptions/queue_names.h"

#include <map>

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
    co_return WorkerList{.isKnown = clients.lastCommands.value(queue.library->workerCommand) == 0};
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

Task<RunNowPlan> LibraryCode::planRunNow(QueueReader& /*reader*/, DescribedQueue queue,
                                         JobSnapshot /*snapshot*/) const
{
    co_return fail(runNowIsUnsupported(queueTitle(queue.address)));
}

const Script& LibraryCode::runNowScriptOf(const DescribedQueue& queue)
{
    static std::map<QString, Script> scripts;
    const QString& name = queue.library->runNowScript;
    return scripts.try_emplace(name, name, "libraries/library").first->second;
}

QStringList LibraryCode::linesOf(const QList<Command>& commands)
{
    constexpr qsizetype maxShownArgumentBytes = qsizetype{16} * 1024;
    QStringList lines;
    for (const Command& command : commands) {
        QStringList words;
        for (const QByteArray& argument : command.arguments()) {
            words.append(quotedArgument(argument.left(maxShownArgumentBytes)));
            if (argument.size() > maxShownArgumentBytes) {
                words.last() += tr("… (%1 in total)").arg(byteSizeText(argument.size()));
            }
        }
        lines.append(words.join(u' '));
    }
    return lines;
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
