#include "models/queues/libraries/sighting.h"

#include "models/base/values/bytes.h"
#include "models/base/values/number_text.h"

#include <algorithm>

namespace scoreline::queues {
namespace {

QString errorLine(const Job& job)
{
    return previewText(job.lastError.left(job.lastError.indexOf('\n') < 0 ? job.lastError.size()
                                                                          : job.lastError.indexOf('\n')),
                       200);
}

QString aheadText(qint64 ahead)
{
    return countText(ahead, tr("%1 job is ahead of it."), tr("%1 jobs are ahead of it."));
}

QStringList whyItWaits(const Sighting& sighting, const LibraryLane& lane, double now)
{
    const Job& job = sighting.job;
    QStringList said;
    if (lane.isReady) {
        said << (job.time && *job.time < now ? tr("It is ready, and has waited %1 for a worker.")
                                                   .arg(ScoreCodec().lengthText(now - *job.time))
                                             : tr("It is ready, and waits for a worker."));
        if (sighting.ahead) {
            said << (*sighting.ahead == 0 ? tr("It is next.") : aheadText(*sighting.ahead));
        }
    } else if (!job.time) {
        said << tr("It waits for other jobs.");
    } else if (*job.time > now) {
        said << (ScoreCodec().instantOf(*job.time)
                     ? tr("It is not due yet: it falls due %1.").arg(relativeTime(*job.time, now))
                     : tr("It is not due yet, and its score is so high that it never will be."));
    } else {
        said << (*job.time > 1 ? tr("It is %1 late.").arg(ScoreCodec().lengthText(now - *job.time))
                               : tr("It is due at once."));
        if (sighting.ahead.value_or(0) > 0) {
            said << aheadText(*sighting.ahead);
        }
    }
    if (!job.lastError.isEmpty()) {
        said << tr("Its last attempt failed with “%1”.").arg(errorLine(job));
    }
    return said;
}

QStringList whoHasIt(const Sighting& sighting, double now)
{
    const Job& job = sighting.job;
    const QString owner = job.owner.isEmpty() ? tr("A worker") : tr("The worker %1").arg(job.owner);
    QStringList said{job.claimedAt ? tr("%1 took it %2.").arg(owner, relativeTime(*job.claimedAt, now))
                                   : tr("%1 has taken it.").arg(owner)};
    if (sighting.hasLostLock) {
        said << tr(
            "Its lock is lost, so that worker has probably died or stalled. Another worker's check for "
            "stalled jobs will deal with it.");
    } else if (job.time) {
        said << (*job.time >= now ? tr("Its lease ends %1.")
                                  : tr("Its lease ended %1, so that worker has probably died or stalled."))
                    .arg(relativeTime(*job.time, now));
    }
    return said;
}

QStringList howItEnded(const Job& job, const LibraryLane& lane, double now)
{
    const bool isDone = job.state == JobState::Done;
    QStringList said;
    if (job.time && lane.meaning != Meaning::Purge) {
        said << (isDone ? tr("It has run, and finished %1.") : tr("It failed for good %1."))
                    .arg(relativeTime(*job.time, now));
    } else {
        said << (isDone ? tr("It has run.") : tr("It failed for good."));
    }
    if (!isDone && !job.lastError.isEmpty()) {
        said << tr("Its last error was “%1”.").arg(errorLine(job));
    }
    return said;
}

QStringList whereItIs(const Sighting& sighting, const LibraryLane* lane, double now)
{
    if (sighting.job.state == JobState::Cancelled) {
        return {tr("It was cancelled.")};
    }
    if (lane == nullptr) {
        return {tr("It is in none of this queue's lanes.")};
    }
    if (sighting.job.state == JobState::Scheduled) {
        return whyItWaits(sighting, *lane, now);
    }
    return sighting.job.state == JobState::Claimed ? whoHasIt(sighting, now)
                                                   : howItEnded(sighting.job, *lane, now);
}

} // namespace

void Sighting::setRecord(bool wasFound, const std::optional<Error>& failure)
{
    recordFailure = failure;
    record = wasFound ? Presence::Present : Presence::Missing;
    if (failure) {
        record = Presence::Unknown;
    }
    job.isOrphan = record == Presence::Missing && job.lane && job.state != JobState::Done;
}

void Sighting::setPayload(const QByteArray& payload)
{
    job.payload = payload.left(mostShownBytes);
    if (payload.size() > mostShownBytes) {
        notes << tr("Only the first %1 of its payload are shown.").arg(byteSizeText(mostShownBytes));
    }
}

void Sighting::setPayload(const Answers& answers, const QByteArray& name)
{
    if (const std::optional<qint64> bytes = answers.oversize(name)) {
        notes << tr("Its payload, of %1, is too large to show.").arg(byteSizeText(*bytes));
    } else if (!answers.at(name).isNil()) {
        job.payload = answers.at(name).bytes;
    } else if (answers.failure(name) && record == Presence::Present) {
        notes << cannotTellText(tr("what its payload is"), *answers.failure(name));
    }
}

void Sighting::tell(std::optional<double> at, const QString& text, bool isTrouble)
{
    if (at && ScoreCodec().instantOf(*at)) {
        const auto later = std::find_if(job.story.cbegin(), job.story.cend(),
                                        [&](const StoryEvent& event) { return event.at > *at; });
        job.story.insert(later, {*at, text, isTrouble});
    }
}

void Outlook::cannotTell(const QString& question, const std::optional<Error>& failure)
{
    if (failure) {
        blindSpots << cannotTellText(question, *failure);
    }
}

QString cannotTellText(const QString& question, const Error& failure)
{
    return tr("Cannot tell %1: %2").arg(question, failure.cause);
}

QString relativeTime(double time, double now)
{
    return ScoreCodec().relativeText(time, now);
}

qint64 wholeNumber(std::optional<double> number)
{
    return static_cast<qint64>(std::clamp(number.value_or(0), -1e15, 1e15));
}

QString explain(const Sighting& sighting, const LibraryLane* lane, const Outlook& outlook, double now)
{
    QStringList said = whereItIs(sighting, lane, now);
    if (sighting.recordFailure) {
        said << cannotTellText(tr("what its record holds"), *sighting.recordFailure);
    } else if (sighting.job.isOrphan) {
        said << tr("Its record is missing, so a worker has nothing to run it with.");
    } else if (lane != nullptr && sighting.record == Presence::Missing) {
        said << tr("Its record is no longer kept.");
    }
    said << sighting.notes << outlook.obstacles << outlook.signs << outlook.blindSpots;
    return said.join(u' ');
}

} // namespace scoreline::queues
