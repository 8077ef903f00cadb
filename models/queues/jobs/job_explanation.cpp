#include "models/queues/jobs/job_explanation.h"

#include "models/base/values/bytes.h"
#include "models/base/values/number_text.h"

#include <cmath>

namespace scoreline::queues {
namespace {

/// Workers may be idle this long between polls before they are reported as absent.
constexpr std::chrono::seconds workerIdleGrace(3);

QString errorText(const Job& job)
{
    return job.lastError.isEmpty() ? QString() : QStringLiteral(" (%1)").arg(previewText(job.lastError, 160));
}

QString lastAttemptText(const Job& job, const JobEvidence& evidence)
{
    const QString event = evidence.record ? evidence.record->lastEvent : QString();
    const QString attempt =
        tr("Attempt %1 of %2").arg(countText(job.attempt), countText(job.maxAttempts.value_or(0)));
    if (event == "failed") {
        return tr("%1 failed%2.").arg(attempt, errorText(job));
    }
    return event == "recovered" ? tr("%1 ended when its lease expired.").arg(attempt) : QString();
}

QString finalFailureText(const Job& job, const JobEvidence& evidence)
{
    const QString event = evidence.record ? evidence.record->lastEvent : QString();
    if (event == "exhausted") {
        return tr("Its last attempt failed%1.").arg(errorText(job));
    }
    return event == "died" ? tr("The lease expired on its last attempt.") : tr("It has no attempts left.");
}

QString workerActivityText(double due, const JobEvidence& evidence, ScoreCodec codec)
{
    const double quietSince = std::max(due, evidence.lastDoneAt.value_or(due));
    const double now = evidence.now.value_or(quietSince);
    if (evidence.leases != 0 || !codec.isTime() ||
        now - quietSince < codec.lengthOf(Duration(workerIdleGrace))) {
        return {};
    }
    return evidence.lastDoneAt ? tr("No worker seen: no job is claimed, and the last one was completed %1.")
                                     .arg(codec.relativeText(*evidence.lastDoneAt, now))
                               : tr("No worker seen: no job is claimed, and none is done.");
}

QStringList explainScheduled(const Job& job, double due, const JobEvidence& evidence, ScoreCodec codec)
{
    if (!evidence.now) {
        return {tr("It is due at %1. Set the clock manually to see whether that time has come.")
                    .arg(codec.pointText(due))};
    }
    if (std::isinf(due) && due > 0) {
        return {tr("Its due time is infinite, so it will never be due.")};
    }
    const QString relative = codec.relativeText(due, *evidence.now);
    if (due > *evidence.now) {
        return {tr("It is not due yet. It will be due %1, at %2.").arg(relative, codec.pointText(due))};
    }
    QStringList sentences{tr("It became due %1 and is waiting for a worker.").arg(relative)};
    if (job.rank) {
        sentences.append(*job.rank == 0 ? tr("It is next.")
                                        : countText(*job.rank, tr("%1 job is ahead of it."),
                                                    tr("%1 jobs are ahead of it.")));
    }
    sentences.append(workerActivityText(due, evidence, codec));
    return sentences;
}

QStringList explainClaimed(const Job& job, double deadline, std::optional<double> now, ScoreCodec codec)
{
    const QString owner = job.owner.isEmpty() ? tr("A worker") : job.owner;
    if (!now || deadline > *now) {
        return {tr("%1 has claimed it. The lease ends at %2.").arg(owner, codec.pointText(deadline))};
    }
    return {tr("%1 claimed it and did not report back. The lease expired %2.")
                .arg(owner, codec.relativeText(deadline, *now)),
            job.maxAttempts && job.attempt >= job.maxAttempts
                ? tr("That was its last attempt, so recovering it marks it dead.")
                : tr("It runs again once it is recovered.")};
}

QStringList sentencesFor(const Job& job, const JobEvidence& evidence, ScoreCodec codec)
{
    const double time = job.time.value_or(job.events.isEmpty() ? 0 : job.events.last().at);
    switch (job.state) {
    case JobState::Scheduled:
        return QStringList{lastAttemptText(job, evidence)} + explainScheduled(job, time, evidence, codec);
    case JobState::Claimed:
        return explainClaimed(job, time, evidence.now, codec);
    case JobState::Done:
        return {tr("It was completed at %1.").arg(codec.pointText(time))};
    case JobState::Dead:
        return {finalFailureText(job, evidence), tr("It has been dead since %1.").arg(codec.pointText(time))};
    case JobState::Cancelled:
        return {tr("It was cancelled at %1.").arg(codec.pointText(time))};
    case JobState::Missing:
        break;
    }
    if (evidence.record) {
        return {tr("Its record exists, but another program has removed it from its lane. It can be enqueued "
                   "again.")};
    }
    return {tr("The queue has no job with this id. It was never enqueued, was removed, or finished so long "
               "ago that it is no longer kept.")};
}

} // namespace

QString explainJob(const Job& job, const JobEvidence& evidence, ScoreCodec codec)
{
    QStringList sentences = sentencesFor(job, evidence, codec);
    sentences.removeAll(QString());
    return sentences.join(u' ');
}

} // namespace scoreline::queues
