#include "models/queues/details/worker_table.h"

#include "models/base/async/concurrent_task.h"
#include "models/base/values/bytes.h"
#include "models/base/values/number_text.h"
#include "models/queues/status/library_code.h"

namespace scoreline::queues {
namespace {

void addHeldJob(WorkerTable& table, const Job& job)
{
    const auto isOwner = [&](const WorkerRow& row) { return previewText(row.worker.name) == job.owner; };
    const qsizetype owners =
        std::ranges::count_if(table.rows, [&](const WorkerRow& row) { return row.isListed && isOwner(row); });
    // Of several workers with one name, any may hold it.
    auto row = std::ranges::find_if(
        table.rows, [&](const WorkerRow& each) { return each.isListed == (owners == 1) && isOwner(each); });
    if (row == table.rows.end()) {
        table.rows.append({.worker = {.name = unescapeBytes(job.owner.toUtf8())}, .isListed = false});
        row = std::prev(table.rows.end());
    }
    row->jobs << job;
}

} // namespace

Task<WorkerTable> readWorkerTable(std::shared_ptr<JobSource> source)
{
    const DescribedQueue queue = co_await source->describe();
    const QByteArray& name = queue.address.name;
    const Origin origin = co_await currentOrigin();
    ConcurrentTask<WorkerList> listing(queue.code->readWorkers(source->reader(), queue), origin);
    Result<JobPage> held;
    if (const qsizetype lane = queue.laneOf(JobState::Claimed); lane >= 0) {
        const PageRequest request{.count = maxHeldJobsRead};
        held = co_await attempt(source->readJobs(lane, request));
    }
    const Result<WorkerList> listed = co_await attempt(listing.join());
    if (!listed && listed.error().kind == ErrorKind::Unreachable) {
        co_return fail(listed.error());
    }
    const WorkerList list = listed.value_or(WorkerList());
    WorkerTable table{.connected = list.stateOf(name).count};
    for (const QueueWorker& worker : list.workers + list.uncertain) {
        if (name.isEmpty() || worker.queues.contains(name) || worker.queues.isEmpty()) {
            table.rows.append({worker});
        }
    }
    const JobPage page = held.value_or(JobPage());
    for (const Job& job : page.jobs) {
        if (name.isEmpty() || !queue.library->hasSharedKeys() || job.queueName == name) {
            addHeldJob(table, job);
            ++table.running;
        }
    }
    if (!listed) {
        table.remarks << cannotTellText(tr("which workers are connected"), listed.error());
    } else if (!list.isKnown) {
        table.remarks << (list.uncertain.isEmpty()
                              ? tr("A worker of this queue leaves no trace but the jobs that it holds.")
                              : tr("A connection does not show which queue it waits for."));
    }
    if (!held) {
        table.remarks << cannotTellText(tr("which jobs are running"), held.error());
    } else if (page.total > page.jobs.size()) {
        table.remarks << tr("Only %1 of the %2 running jobs were read.")
                             .arg(countText(page.jobs.size()), countText(page.total));
    }
    table.remarks << list.elsewhere;
    table.remarks.removeAll(QString());
    co_return table;
}

} // namespace scoreline::queues
