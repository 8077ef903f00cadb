#include "models/queues/status/worker_reading.h"

#include "models/base/async/concurrent_task.h"
#include "models/base/values/bytes.h"
#include "models/base/values/number_text.h"
#include "models/queues/descriptions/queue_names.h"
#include "models/queues/status/library_code.h"

namespace scoreline::queues {
namespace {

Task<Done> readPause(QueueReader& reader, QueueEvidence& evidence)
{
    const DescribedQueue& queue = evidence.queue;
    const std::optional<KeyCondition>& paused = queue.library->paused;
    if (!paused) {
        evidence.status.isPaused = queue.library->states.isEmpty() ? std::nullopt : std::optional(false);
        co_return Done{};
    }
    const QByteArray key = queue.key(paused->key);
    if (paused->listsQueue) {
        evidence.pausedQueues = co_await readNames(reader, key);
        evidence.status.isPaused = evidence.pausedQueues.contains(queue.address.name);
    } else {
        const Command read =
            paused->field.isEmpty() ? Command("EXISTS", key) : Command("HEXISTS", key, paused->field);
        const Reply exists = co_await reader.readOne(read);
        evidence.status.isPaused = exists.integer == 1;
    }
    co_return Done{};
}

Task<Done> readScheduler(QueueReader& reader, QueueEvidence& evidence)
{
    const DescribedQueue& queue = evidence.queue;
    if (!queue.library->schedulerKey.isEmpty()) {
        const Command read("EXISTS", queue.key(queue.library->schedulerKey));
        const Reply exists = co_await reader.readOne(read);
        evidence.hasScheduler = exists.integer == 1;
    } else if (!queue.library->schedulerChannel.isEmpty()) {
        // Each node of a cluster counts only its own subscribers.
        const Command read("PUBSUB", "NUMSUB", queue.key(queue.library->schedulerChannel));
        const QList<NodeReply> counts = co_await reader.session().permissions.readEveryPrimary(read);
        bool isSubscribed = false;
        for (const NodeReply& node : counts) {
            const Reply count = co_await node.outcome;
            isSubscribed = isSubscribed || count.at(1).integer > 0;
        }
        evidence.hasScheduler = isSubscribed;
    }
    co_return Done{};
}

Task<Done> readWorkerList(QueueReader& reader, QueueEvidence& evidence)
{
    evidence.workerList = co_await evidence.queue.code->readWorkers(reader, evidence.queue);
    evidence.workers = evidence.workerList.stateOf(evidence.queue.address.name);
    co_return Done{};
}

QString workerNameOf(const LibraryDescription& library)
{
    return library.workerName.isEmpty() ? tr("worker") : library.workerName;
}

QStringList observationsOf(const WorkerState& workers, const QueueEvidence& evidence)
{
    QStringList sentences{
        countText(*workers.count, tr("%1 worker is connected."), tr("%1 workers are connected."))};
    if (workers.lastHeartbeat) {
        sentences << tr("The last heartbeat was %1.")
                         .arg(evidence.relativeText(std::min(*workers.lastHeartbeat, *evidence.status.now)));
    }
    if (workers.areAllBusy) {
        sentences << tr("Every worker is busy.");
    }
    return sentences;
}

} // namespace

Task<Done> readWorkersAndLimits(QueueReader& reader, QueueEvidence& evidence)
{
    std::vector<Task<Done>> reads;
    reads.push_back(readWorkerList(reader, evidence));
    reads.push_back(readPause(reader, evidence));
    reads.push_back(evidence.queue.code->readLimits(reader, evidence));
    reads.push_back(readScheduler(reader, evidence));
    const QList<Result<Done>> outcomes = co_await runTogether(std::move(reads));
    const QStringList checks{"no-worker", "paused", "rate-limited"};
    const QStringList questions{tr("whether a worker is connected"), tr("whether the queue is paused"),
                                tr("whether the queue is at a limit")};
    for (qsizetype index = 0; index < outcomes.size(); ++index) {
        if (outcomes[index]) {
            continue;
        }
        if (outcomes[index].error().kind == ErrorKind::Unreachable) {
            co_return outcomes[index];
        }
        if (index < questions.size()) {
            evidence.cannotTell(checks[index], questions[index], outcomes[index].error());
        } else {
            evidence.schedulerFailure = outcomes[index].error();
        }
    }
    co_return Done{};
}

void describeWorkers(QueueEvidence& evidence, const QList<QByteArray>& queues, bool hasDelayedJobs)
{
    QueueStatus& status = evidence.status;
    if (status.isPaused == true) {
        status.obstacles << tr("The queue is paused.");
    }
    const bool isInstallation = evidence.queue.address.isInstallation();
    const bool hasNoWorker = evidence.workers.count == 0 && evidence.workerList.workers.isEmpty();
    if (hasNoWorker) {
        status.obstacles << (tr("No worker seen.") + u' ' + evidence.workerList.elsewhere).trimmed();
    }
    for (const QByteArray& queue : queues) {
        if (isInstallation && evidence.pausedQueues.contains(queue)) {
            status.obstacles << tr("The queue %1 is paused.").arg(previewText(queue));
        }
        const WorkerState workers = isInstallation ? evidence.workerList.stateOf(queue) : evidence.workers;
        if (workers.count == 0 && !hasNoWorker) {
            status.obstacles << missingWorkerReason(evidence, queue);
        } else if (workers.count > 0 && queues.size() == 1) {
            status.observations << observationsOf(workers, evidence);
        }
    }
    if (!evidence.limit.isEmpty()) {
        (evidence.isLimitUncertain ? status.observations : status.obstacles) << evidence.limit;
    }
    if (hasDelayedJobs) {
        evidence.cannotTell("no-scheduler", tr("whether anything moves the delayed jobs"),
                            evidence.schedulerFailure);
        if (evidence.hasScheduler == false) {
            status.obstacles << missingSchedulerText(*evidence.queue.library);
        }
    }
    if (evidence.workers.count.value_or(0) == 0 && !evidence.workerSign.isEmpty()) {
        status.observations << evidence.workerSign;
    }
    status.observations << evidence.workerList.observations;
}

QString missingWorkerReason(const QueueEvidence& evidence, const QByteArray& queue)
{
    const WorkerState workers = evidence.workerList.stateOf(queue);
    const QString worker = workerNameOf(*evidence.queue.library);
    if (!evidence.workerList.elsewhere.isEmpty()) {
        return evidence.workerList.elsewhere;
    }
    if (workers.quiet > 0) {
        return tr("Every %1 for the queue %2 is quiet and takes no new jobs.")
            .arg(worker, previewText(queue));
    }
    if (workers.otherQueues.isEmpty()) {
        return {};
    }
    return tr("No %1 listens to the queue %2. Those that are running serve only %3.")
        .arg(worker, previewText(queue), queueNamesText(workers.otherQueues));
}

QString missingSchedulerText(const LibraryDescription& library)
{
    return tr("No %1 is running, so nothing moves delayed jobs when they become due.")
        .arg(library.schedulerName);
}

} // namespace scoreline::queues
