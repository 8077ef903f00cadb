#include "models/queues/status/common_error.h"

#include "models/base/values/bytes.h"
#include "models/base/values/number_text.h"
#include "models/queues/common/error_pattern.h"

namespace scoreline::queues {
namespace {

/// The jobs that have the commonest value, unless that is empty.
template <typename ValueOf>
QList<JobSnapshot> withCommonest(const QList<JobSnapshot>& jobs, ValueOf valueOf)
{
    QHash<QByteArray, QList<JobSnapshot>> groups;
    QByteArray commonest;
    for (const JobSnapshot& snapshot : jobs) {
        if (const QByteArray value = valueOf(snapshot.job); !value.isEmpty()) {
            groups[value].append(snapshot);
            commonest = groups.value(value).size() > groups.value(commonest).size() ? value : commonest;
        }
    }
    return groups.value(commonest);
}

QString sampledText(qsizetype count, qsizetype total)
{
    return count == total ? tr("All %1 sampled").arg(countText(count))
                          : tr("%1 of %2 sampled").arg(countText(count), countText(total));
}

} // namespace

QByteArray addCommonError(QueueProblem& problem, const QList<JobSnapshot>& jobs,
                          const LibraryDescription& library)
{
    const QList<JobSnapshot> alike =
        withCommonest(jobs, [](const Job& job) { return ErrorPattern(job.lastError).key(); });
    const QList<JobSnapshot> equal =
        withCommonest(alike, [](const Job& job) { return errorLine(job.lastError).toUtf8(); });
    const QList<JobSnapshot> named = withCommonest(jobs, [](const Job& job) { return job.name; });
    if (alike.isEmpty() && named.isEmpty()) {
        return {};
    }
    const Job& example = (alike.isEmpty() ? named : equal).first().job;
    const QString some = sampledText((alike.isEmpty() ? named : alike).size(), jobs.size());
    const QString error = (equal.size() == alike.size() ? tr("“%1”") : tr("errors like “%1”"))
                              .arg(errorLine(example.lastError));
    QString sentence = tr("%1 failed with %2.").arg(some, error);
    if (alike.isEmpty()) {
        sentence = tr("%1 are “%2” jobs.").arg(some, previewText(example.name, 60));
    } else if (alike.size() == 1 && jobs.size() > 1) {
        sentence = tr("Their errors differ. One is %1.").arg(error);
    } else if (named.size() == jobs.size()) {
        sentence =
            tr("%1 are “%2” jobs that failed with %3.").arg(some, previewText(example.name, 60), error);
    }
    problem.explanation = (sentence + u' ' + problem.explanation).trimmed();
    problem.jobId = example.id;
    problem.evidence.append({tr("Example"), tr("job %1").arg(previewText(example.id, 60))});
    for (const auto& [part, remedy] : library.knownErrors) {
        if (2 * alike.size() > jobs.size() && example.lastError.contains(part)) {
            problem.remedy = remedy;
        }
    }
    return example.lastError;
}

} // namespace scoreline::queues
