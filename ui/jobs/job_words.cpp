#include "ui/jobs/job_words.h"

#include "models/core/bytes.h"
#include "models/core/number_text.h"
#include "models/core/time_text.h"

namespace scoreline {

QueueAnswer answerFor(const QueueStatus& status, ScoreCodec codec)
{
    const double now = *status.now;
    QueueAnswer answer;
    if (status.due > 0) {
        answer.tone = Tone::Warning;
        answer.headline = countText(status.due, tr("%1 job is overdue"), tr("%1 jobs are overdue"));
        const double oldest = status.firstDue.value_or(now);
        if (oldest < now && std::isfinite(oldest) && !(codec.isTime() && isSentinel(oldest))) {
            answer.headline += (status.due == 1 ? tr(", by %1") : tr(", the oldest by %1"))
                                   .arg(codec.lengthText(now - oldest));
        }
        answer.headline += u'.';
    } else if (status.firstDue) {
        answer.headline = tr("No job is overdue.");
        answer.detail = tr("The next falls due %1.").arg(codec.relativeText(*status.firstDue, now)) + u' ';
    } else {
        answer.headline = tr("No job is waiting.");
    }
    if (const qint64 held = status.claimed - status.expiredLeases; held > 0) {
        answer.detail += countText(held, tr("%1 is being worked on."), tr("%1 are being worked on.")) + u' ';
    }
    if (status.expiredLeases > 0) {
        answer.tone = Tone::Warning;
        answer.detail +=
            countText(status.expiredLeases, tr("%1 lease has run out."), tr("%1 leases have run out."));
    }
    return answer;
}

TableCell stateCell(const Job& job, std::optional<double> now)
{
    const bool isPast = now && job.score <= *now;
    switch (job.state) {
    case JobState::Scheduled:
        return isPast ? TableCell{tr("● overdue"), Ink::Warning} : TableCell{tr("○ waiting"), Ink::Accent};
    case JobState::Claimed:
        return isPast ? TableCell{tr("▲ lease ran out"), Ink::Danger}
                      : TableCell{tr("■ claimed"), Ink::Lease};
    case JobState::Done:
        return {tr("✓ done"), Ink::Good};
    case JobState::Dead:
        return {tr("✕ dead"), Ink::Danger};
    case JobState::Missing:
        break;
    }
    return {tr("not in the queue"), Ink::Muted};
}

QString attemptText(const Job& job)
{
    return job.record && job.record->attempt > 0
               ? tr("%1 of %2").arg(countText(job.record->attempt), countText(job.record->maxAttempts))
               : QStringLiteral("–");
}

Details jobDetails(const Job& job, ScoreCodec codec, std::optional<double> now)
{
    const bool isOpen = job.state == JobState::Scheduled || job.state == JobState::Claimed;
    Details details(previewText(job.id, 48));
    details.heading(isOpen ? tr("Why has it not finished?") : tr("What became of it?"))
        .paragraph(explainJob(job, codec, now));
    if (job.state == JobState::Missing) {
        return details;
    }
    details.heading(tr("Job"))
        .fact(tr("State"), stateCell(job, now).text)
        .fact(tr("Attempt"), attemptText(job));
    if (job.record && !job.record->owner.isEmpty()) {
        details.fact(job.state == JobState::Claimed ? tr("Owner") : tr("Last owner"), job.record->owner);
    }
    if (!job.idempotencyKey.isEmpty()) {
        details.fact(tr("Idempotency"), previewText(job.idempotencyKey));
    }
    if (job.payload && !job.payload->isEmpty()) {
        details.content(tr("Payload"), *job.payload);
    } else if (!job.payload && job.id.size() > 48) {
        details.content(tr("Member"), job.id);
    }
    if (job.record) {
        details.heading(codec.isTime() ? withZone(tr("Story")) : tr("Story"));
        for (const StoryEvent& event : job.record->story) {
            const std::optional<Instant> time = codec.instantOf(event.at);
            details.fact(time ? timeOfDayText(*time) : codec.pointText(event.at), event.text());
        }
    }
    return details;
}

} // namespace scoreline
