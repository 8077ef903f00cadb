#include "ui/views/jobs/job_words.h"

#include "models/base/values/bytes.h"
#include "models/base/values/number_text.h"
#include "models/base/values/time_text.h"
#include "models/keys/patterns/unit_guess.h"
#include "ui/kit/view/score_cells.h"

#include <cmath>

namespace scoreline::views {

using namespace queues;

namespace {

constexpr qsizetype longestTitle = 48;

QueueAnswer aboutLateness(const QueueStatus& status, ScoreCodec codec, Duration harmless)
{
    const double now = status.now.value_or(0);
    if (!status.due) {
        return {Tone::Calm, tr("Cannot tell how many jobs are overdue.")};
    }
    if (*status.due == 0) {
        return status.firstDue && std::isfinite(*status.firstDue)
                   ? QueueAnswer{Tone::Calm, tr("No job is overdue."),
                                 tr("The next falls due %1.").arg(codec.relativeText(*status.firstDue, now))}
                   : QueueAnswer{Tone::Calm,
                                 status.firstDue ? tr("No job is overdue.") : tr("No job is waiting.")};
    }
    QueueAnswer answer{Tone::Warning,
                       countText(*status.due, tr("%1 job is overdue"), tr("%1 jobs are overdue"))};
    const double oldest = status.firstDue.value_or(now);
    if (oldest < now && std::isfinite(oldest) && !(codec.isTime() && isSentinel(oldest))) {
        answer.headline +=
            (status.due == 1 ? tr(", by %1") : tr(", the oldest by %1")).arg(codec.lengthText(now - oldest));
    }
    if (codec.isTime() && status.firstDue && now - oldest < codec.lengthOf(harmless)) {
        answer.tone = Tone::Calm;
    }
    answer.headline += u'.';
    return answer;
}

QString aboutFlow(const QueueReading& reading)
{
    const Flow flow = reading.flow.value_or(Flow());
    if (flow.fallingDue > 0 || flow.finishing > 0) {
        return tr("Jobs fall due at %1 and finish at %2.")
            .arg(rateText(flow.fallingDue), rateText(flow.finishing));
    }
    const qint64 held = reading.claimed.value_or(0) - reading.status.expiredLeases.value_or(0);
    if (held > 0) {
        return countText(held, tr("%1 is being worked on."), tr("%1 are being worked on."));
    }
    return reading.flow && reading.status.due > 0 ? tr("None is being worked on.") : QString();
}

QString aboutLeases(const QueueReading& reading)
{
    const qint64 expired = reading.status.expiredLeases.value_or(0);
    const Job first = reading.leases.value(0);
    if (expired == 1 && !first.owner.isEmpty() && first.time && first.time <= reading.status.now) {
        return tr("%1 holds a lease that has run out.").arg(first.owner);
    }
    return expired > 0 ? countText(expired, tr("%1 lease has run out."), tr("%1 leases have run out."))
                       : QString();
}

} // namespace

Duration harmlessLatenessOf(const KeyFacts& queue)
{
    // Sidekiq looks for due jobs only every 5 to 15 seconds.
    const bool isSidekiq = queue.pattern.library && queue.pattern.library->name == "sidekiq";
    return std::chrono::seconds(isSidekiq ? 15 : 3);
}

QueueAnswer answerFor(const QueueReading& reading, ScoreCodec codec)
{
    const QueueStatus& status = reading.status;
    QueueAnswer answer = aboutLateness(status, codec, reading.harmlessLateness);
    QStringList details = status.obstacles;
    details << answer.detail << aboutFlow(reading) << aboutLeases(reading) << status.blindSpots.value(0);
    details.removeAll(QString());
    answer.detail = details.join(u' ');
    if (status.expiredLeases > 0 || !status.obstacles.isEmpty()) {
        answer.tone = Tone::Warning;
    }
    return answer;
}

TableCell nameCell(const Job& job)
{
    TableCell cell = memberCell(job.id);
    cell.text += job.name.isEmpty() ? QString() : " · " + previewText(job.name, 60);
    return cell;
}

TableCell stateCell(const Job& job, std::optional<double> now)
{
    const bool isPast = now && job.time && job.time <= now;
    if (job.isOrphan) {
        return {tr("▲ record missing"), Ink::Danger};
    }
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
    case JobState::Cancelled:
        return {tr("cancelled"), Ink::Muted};
    case JobState::Missing:
        break;
    }
    return {tr("not in the queue"), Ink::Muted};
}

TableCell unknownCell()
{
    return {QStringLiteral("–"), Ink::Muted};
}

QString attemptText(const Job& job)
{
    if (job.attempt == 0) {
        return unknownCell().text;
    }
    return job.maxAttempts ? tr("%1 of %2").arg(countText(job.attempt), countText(*job.maxAttempts))
                           : countText(job.attempt);
}

Details whyDetails(const Job& job)
{
    QString question = tr("What became of it?");
    if (job.state == JobState::Scheduled || job.state == JobState::Claimed) {
        question =
            job.state == JobState::Scheduled ? tr("Why has it not run?") : tr("Why has it not finished?");
    }
    Details details(previewText(job.id, longestTitle));
    details.heading(question).paragraph(job.why);
    return details;
}

void addJobDetails(Details& details, const Job& job, ScoreCodec codec, std::optional<double> now)
{
    if (job.state == JobState::Missing) {
        return;
    }
    details.heading(tr("Job"))
        .fact(tr("State"), stateCell(job, now).text)
        .fact(tr("Attempt"), attemptText(job));
    const QList<std::pair<QString, QString>> facts{
        {tr("Name"), previewText(job.name)},
        {job.state == JobState::Claimed ? tr("Owner") : tr("Last owner"), job.owner},
        {tr("Idempotency"), previewText(job.idempotencyKey)}};
    for (const auto& [label, text] : facts) {
        if (!text.isEmpty()) {
            details.fact(label, text);
        }
    }
    if (!job.lastError.isEmpty()) {
        details.content(tr("Last error"), job.lastError);
    }
    if (job.payload && !job.payload->isEmpty()) {
        details.content(tr("Payload"), *job.payload);
    } else if (!job.payload && job.id.size() > longestTitle) {
        details.content(tr("Member"), job.id);
    }
    if (!job.story.isEmpty()) {
        details.heading(codec.isTime() ? withZone(tr("Story")) : tr("Story"));
    }
    const std::optional<Instant> today = now ? codec.instantOf(*now) : std::nullopt;
    for (const StoryEvent& event : job.story) {
        const std::optional<Instant> time = codec.instantOf(event.at);
        const bool isToday = time && today && toDateTime(*time).date() == toDateTime(*today).date();
        const QString when = time ? dateTimeText(*time).chopped(4) : codec.pointText(event.at);
        details.fact(isToday ? timeOfDayText(*time) : when, event.text,
                     event.isTrouble ? Tone::Danger : Tone::Calm);
    }
}

} // namespace scoreline::views
