#include "models/queues/jobs/job_explanation.h"

#include "models/base/values/bytes.h"
#include "models/base/values/number_text.h"

#include <cmath>

namespace scoreline::queues {
namespace {

/// A worker may be between two looks for this long without being called absent.
constexpr std::chrono::seconds usualPause(3);

QString errorText(const Job& job)
{
    return job.lastError.isEmpty() ? QString() : QStringLiteral(" (%1)").arg(previewText(job.lastError, 160));
}

QString aboutTheLastAttempt(const Job& job, const JobEvidence& evidence)
{
    const QString event = evidence.record ? evidence.record->lastEvent : QString();
    const QString attempt =
        tr("Attempt %1 of %2").arg(countText(job.attempt), countText(job.maxAttempts.value_or(0)));
    if (event == "failed") {
        return tr("%1 failed%2.").arg(attempt, errorText(job));
    }
    return event == "recovered" ? tr("%1 ended when its lease ran out.").arg(attempt) : QString();
}

QString aboutTheDeath(const Job& job, const JobEvidence& evidence)
{
    const QString event = evidence.record ? evidence.record->lastEvent : QString();
    if (event == "exhausted") {
        return tr("Its last attempt failed%1.").arg(errorText(job));
    }
    return event == "died" ? tr("Its last attempt's lease ran out.") : tr("It has no attempt left.");
}

QString aboutTheWorkers(double due, const JobEvidence& evidence, ScoreCodec codec)
{
    const double quietSince = std::max(due, evidence.lastDoneAt.value_or(due));
    const double now = evidence.now.value_or(quietSince);
    if (evidence.leases != 0 || !codec.isTime() || now - quietSince < codec.lengthOf(Duration(usualPause))) {
        return {};
    }
    return evidence.lastDoneAt ? tr("No worker is seen: no job is claimed, and the last was done %1.")
                                     .arg(codec.relativeText(*evidence.lastDoneAt, now))
                               : tr("No worker is seen: no job is claimed, and none is done.");
}

QStringList explainScheduled(const Job& job, double due, const JobEvidence& evidence, ScoreCodec codec)
{
    if (!evidence.now) {
        return {
            tr("It is due at %1. Set now by hand to tell whether that has come.").arg(codec.pointText(due))};
    }
    if (std::isinf(due) && due > 0) {
        return {tr("Its due time is infinite, so it never falls due.")};
    }
    const QString relative = codec.relativeText(due, *evidence.now);
    if (due > *evidence.now) {
        return {tr("It is not due yet. It falls due %1, at %2.").arg(relative, codec.pointText(due))};
    }
    QStringList sentences{tr("It fell due %1 and waits for a claim.").arg(relative)};
    if (job.rank) {
        sentences.append(*job.rank == 0 ? tr("It is next.")
                                        : countText(*job.rank, tr("%1 job is ahead of it."),
                                                    tr("%1 jobs are ahead of it.")));
    }
    sentences.append(aboutTheWorkers(due, evidence, codec));
    return sentences;
}

QStringList explainClaimed(const Job& job, double deadline, std::optional<double> now, ScoreCodec codec)
{
    const QString owner = job.owner.isEmpty() ? tr("A worker") : job.owner;
    if (!now || deadline > *now) {
        return {tr("%1 holds it under a lease that ends at %2.").arg(owner, codec.pointText(deadline))};
    }
    return {tr("%1 claimed it and did not answer. The lease ran out %2.")
                .arg(owner, codec.relativeText(deadline, *now)),
            job.maxAttempts && job.attempt >= job.maxAttempts
                ? tr("That was its last attempt, so recovering it marks it dead.")
                : tr("It runs again once it is recovered.")};
}

QStringList sentencesFor(const Job& job, const JobEvidence& evidence, ScoreCodec codec)
{
    const double time = job.time.value_or(job.story.isEmpty() ? 0 : job.story.last().at);
    switch (job.state) {
    case JobState::Scheduled:
        return QStringList{aboutTheLastAttempt(job, evidence)} + explainScheduled(job, time, evidence, codec);
    case JobState::Claimed:
        return explainClaimed(job, time, evidence.now, codec);
    case JobState::Done:
        return {tr("It was completed at %1.").arg(codec.pointText(time))};
    case JobState::Dead:
        return {aboutTheDeath(job, evidence), tr("It has been dead since %1.").arg(codec.pointText(time))};
    case JobState::Cancelled:
        return {tr("It was cancelled at %1.").arg(codec.pointText(time))};
    case JobState::Missing:
        break;
    }
    if (evidence.record) {
        return {tr("Its record is there, but it is in no lane: another program has unlisted it. It can be "
                   "enqueued again.")};
    }
    return {
        tr("The queue has no job with this id. It was never enqueued, was removed, or finished so long ago "
           "that it has been forgotten.")};
}

} // namespace

QString explainJob(const Job& job, const JobEvidence& evidence, ScoreCodec codec)
{
    QStringList sentences = sentencesFor(job, evidence, codec);
    sentences.removeAll(QString());
    return sentences.join(u' ');
}

} // namespace scoreline::queues
