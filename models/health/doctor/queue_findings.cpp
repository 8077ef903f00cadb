#include "models/health/doctor/queue_findings.h"

#include "models/history/sample_store.h"
#include "models/queues/descriptions/queue_names.h"

namespace scoreline::health {

using namespace queues;

QByteArray subjectIdOf(const QueueAddress& queue)
{
    return history::seriesNameOf(queue);
}

Finding findingOf(const QueueAddress& queue, const QueueProblem& problem)
{
    return {.id = problem.isOverdue ? QString("overdue") : problem.cause,
            .key = problem.key.isEmpty() ? keyOf(queue) : problem.key,
            .severity = problem.severity,
            .message = (problem.headline + u' ' + problem.explanation).trimmed(),
            .remedy = problem.remedy,
            .evidence = queue.library == ownLibrary
                            ? problem.evidence
                            : QList<Fact>{{tr("Queue"), queueTitle(queue)}} + problem.evidence,
            .view = "jobs",
            .subject = subjectIdOf(queue),
            .cause = problem.cause,
            .headline = problem.headline,
            .explanation = problem.explanation,
            .queue = queue,
            .jobId = problem.jobId,
            .lane = problem.lane};
}

void addQueueFindings(Diagnosis& diagnosis, const QueueReading& queue)
{
    if (!queue.status) {
        return;
    }
    const QByteArray key = keyOf(queue.address);
    if (!*queue.status) {
        diagnosis.add(everyCheck, key, fail(queue.status->error()));
        return;
    }
    const QueueStatus& status = **queue.status;
    for (const QueueProblem& problem : status.problems) {
        diagnosis.findings.append(findingOf(queue.address, problem));
    }
    if (status.locksChecked &&
        std::ranges::count(status.problems, "lease-expired", &QueueProblem::cause) == 0) {
        diagnosis.addSample({.id = "lease-expired",
                             .key = key,
                             .checked = *status.locksChecked,
                             .total = status.active.value_or(0)});
    }
    QSet<QString> listed;
    for (const auto& [check, reason] : status.unchecked) {
        if (!listed.contains(check)) {
            listed.insert(check);
            diagnosis.add(check, key, fail(reason));
        }
    }
    if (std::ranges::any_of(status.laneSizes, [](std::optional<qint64> size) { return size.has_value(); })) {
        ++diagnosis.queuesChecked;
    } else if (status.laneFailure) {
        diagnosis.add(everyCheck, key, fail(*status.laneFailure));
    }
    // A library has a remedy for each problem that it can have.
    const QStringList checks =
        QStringList{"overdue", "no-worker", "backlog"} + descriptionOf(queue.address.library).remedies.keys();
    diagnosis.notApplicable.removeIf([&](const QString& id) { return checks.contains(id); });
}

} // namespace scoreline::health
