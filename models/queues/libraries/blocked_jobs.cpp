#include "models/queues/libraries/blocked_jobs.h"

#include "models/base/values/bytes.h"
#include "models/base/values/number_text.h"
#include "models/queues/records/job_snapshot.h"

namespace scoreline::queues {

QList<QueueProblem> blockedProblem(const QList<BlockedJob>& jobs, const QString& relation, qsizetype lane,
                                   qint64 total)
{
    if (jobs.isEmpty()) {
        return {};
    }
    const BlockedJob& first = jobs.first();
    const QString id = previewText(first.id, 60);
    QString dependency = relation + u' ' + previewText(first.dependency, 60);
    if (!first.dependencyQueue.isEmpty()) {
        dependency = tr("%1 (queue %2)").arg(dependency, previewText(first.dependencyQueue, 60));
    }
    QueueProblem problem{.cause = "blocked", .jobId = first.id, .lane = lane};
    if (first.error) {
        problem.headline = tr("The job %1 will not run until its %2 is retried.").arg(id, dependency);
        problem.explanation = first.error->isEmpty()
                                  ? tr("That job failed.")
                                  : tr("That job failed with “%1”.").arg(errorLine(*first.error));
    } else {
        problem.headline = tr("The job %1 will never run: its %2 no longer exists.").arg(id, dependency);
        problem.remedy = tr("Remove the job, and add it again together with what it depends on.");
    }
    const QList<QByteArray> ids = mapped(jobs, &BlockedJob::id);
    problem.evidence = {{tr("Blocked"), tr("%1 of the %2 oldest")
                                            .arg(countText(QSet(ids.begin(), ids.end()).size()),
                                                 countText(std::min(total, blockedJobsChecked)))},
                        {tr("Waiting for other jobs"), countText(total)}};
    return {problem};
}

} // namespace scoreline::queues
