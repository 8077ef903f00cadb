#include "models/queues/records/job_snapshot.h"

#include "models/base/values/bytes.h"
#include "models/base/values/number_text.h"

namespace scoreline::queues {
namespace {

QString aheadText(qint64 ahead)
{
    return countText(ahead, tr("%1 job is ahead of it."), tr("%1 jobs are ahead of it."));
}

QStringList explainWaiting(const JobSnapshot& snapshot, const LibraryLane& lane, double now)
{
    const Job& job = snapshot.job;
    QStringList sentences;
    if (lane.isReady) {
        sentences << (job.time && *job.time < now ? tr("It is ready, and has waited %1 for a worker.")
                                                        .arg(ScoreCodec().lengthText(now - *job.time))
                                                  : tr("It is ready and waiting for a worker."));
        if (snapshot.ahead) {
            sentences << (*snapshot.ahead == 0 ? tr("It is next.") : aheadText(*snapshot.ahead));
        }
    } else if (!job.time) {
        sentences << tr("It is waiting for other jobs.");
    } else if (*job.time > now) {
        sentences << (ScoreCodec().instantOf(*job.time)
                          ? tr("It is not due yet. It will be due %1.").arg(relativeTime(*job.time, now))
                          : tr("It is not due yet, and its score is so high that it never will be."));
    } else {
        sentences << (*job.time > 1 ? tr("It is %1 late.").arg(ScoreCodec().lengthText(now - *job.time))
                                    : tr("It is due immediately."));
        if (snapshot.ahead.value_or(0) > 0) {
            sentences << aheadText(*snapshot.ahead);
        }
    }
    if (!job.lastError.isEmpty()) {
        sentences << tr("Its last attempt failed with “%1”.").arg(errorLine(job.lastError));
    }
    return sentences;
}

QStringList explainActive(const JobSnapshot& snapshot, double now)
{
    const Job& job = snapshot.job;
    const QString owner = job.owner.isEmpty() ? tr("A worker") : tr("The worker %1").arg(job.owner);
    QStringList sentences{job.claimedAt ? tr("%1 took it %2.").arg(owner, relativeTime(*job.claimedAt, now))
                                        : tr("%1 has taken it.").arg(owner)};
    if (snapshot.hasLostLock) {
        sentences << tr("Its lock is missing, so that worker has probably died or stalled. Another worker's "
                        "check for stalled jobs will handle it.");
    } else if (job.time) {
        sentences << (*job.time >= now
                          ? tr("Its lease ends %1.")
                          : tr("Its lease expired %1, so that worker has probably died or stalled."))
                         .arg(relativeTime(*job.time, now));
    }
    return sentences;
}

QStringList explainFinished(const Job& job, const LibraryLane& lane, double now)
{
    const bool isDone = job.state == JobState::Done;
    QStringList sentences;
    if (job.time && lane.meaning != Meaning::Purge) {
        sentences << (isDone ? tr("It finished %1.") : tr("It failed permanently %1."))
                         .arg(relativeTime(*job.time, now));
    } else {
        sentences << (isDone ? tr("It has finished.") : tr("It failed permanently."));
    }
    if (!isDone && !job.lastError.isEmpty()) {
        sentences << tr("Its last error was “%1”.").arg(errorLine(job.lastError));
    }
    return sentences;
}

QStringList explainState(const JobSnapshot& snapshot, const LibraryLane* lane, double now)
{
    if (snapshot.job.state == JobState::Cancelled) {
        return {tr("It was cancelled.")};
    }
    if (lane == nullptr) {
        return {tr("It is in none of this queue's lanes.")};
    }
    if (snapshot.job.state == JobState::Scheduled) {
        return explainWaiting(snapshot, *lane, now);
    }
    return snapshot.job.state == JobState::Claimed ? explainActive(snapshot, now)
                                                   : explainFinished(snapshot.job, *lane, now);
}

} // namespace

void JobSnapshot::setRecord(bool wasFound, const std::optional<Error>& failure)
{
    recordFailure = failure;
    record = wasFound ? Presence::Present : Presence::Missing;
    if (failure) {
        record = Presence::Unknown;
    }
    job.isOrphan = record == Presence::Missing && job.lane && job.state != JobState::Done;
}

void JobSnapshot::setPayload(const QByteArray& payload)
{
    job.payload = payload.left(maxShownBytes);
    if (payload.size() > maxShownBytes) {
        notes << tr("Only the first %1 of its payload are shown.").arg(byteSizeText(maxShownBytes));
    }
}

void JobSnapshot::setPayload(const BatchReplies& results, const QByteArray& name)
{
    if (const std::optional<qint64> bytes = results.oversize(name)) {
        notes << tr("Its payload (%1) is too large to show.").arg(byteSizeText(*bytes));
    } else if (!results.at(name).isNil()) {
        job.payload = results.at(name).bytes;
    } else if (results.failure(name) && record == Presence::Present) {
        notes << cannotTellText(tr("what its payload is"), *results.failure(name));
    }
}

void JobSnapshot::addEvent(std::optional<double> at, const QString& text, bool isError)
{
    if (at && ScoreCodec().instantOf(*at)) {
        const auto later = std::find_if(job.events.cbegin(), job.events.cend(),
                                        [&](const JobEvent& event) { return event.at > *at; });
        job.events.insert(later, {*at, text, isError});
    }
}

QString cannotTellText(const QString& question, const Error& failure)
{
    return tr("Cannot tell %1: %2").arg(question, failure.cause);
}

QString errorLine(const QByteArray& error)
{
    constexpr qsizetype maxLength = 200;
    return previewText(error.contains('\n') ? error.first(error.indexOf('\n')) : error, maxLength);
}

QString relativeTime(double time, double now)
{
    return ScoreCodec().relativeText(time, now);
}

qint64 wholeNumber(std::optional<double> number)
{
    return static_cast<qint64>(std::clamp(number.value_or(0), -1e15, 1e15));
}

QString explain(const JobSnapshot& snapshot, const LibraryLane* lane, double now)
{
    QStringList sentences = explainState(snapshot, lane, now);
    if (snapshot.recordFailure) {
        sentences << cannotTellText(tr("what its record contains"), *snapshot.recordFailure);
    } else if (snapshot.job.isOrphan) {
        sentences << tr("Its record is missing, so a worker has no job data to run.");
    } else if (lane != nullptr && snapshot.record == Presence::Missing) {
        sentences << tr("Its record is no longer kept.");
    }
    sentences << snapshot.notes;
    return sentences.join(u' ');
}

} // namespace scoreline::queues
