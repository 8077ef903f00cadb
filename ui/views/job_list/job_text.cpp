#include "ui/views/job_list/job_text.h"

#include "models/base/decoding/content_text.h"
#include "models/base/values/bytes.h"
#include "models/base/values/number_text.h"
#include "models/queues/common/error_pattern.h"
#include "ui/kit/view/finding_text.h"
#include "ui/kit/view/score_cells.h"

#include <cmath>

#include <QRegularExpression>

namespace scoreline::views {

using namespace queues;

namespace {

QueueSummary latenessSummary(const QueueStatus& status)
{
    const ScoreCodec codec = status.codec;
    const double now = status.now.value_or(0);
    if (!status.due) {
        return {Tone::Neutral, tr("Cannot tell how many jobs are overdue.")};
    }
    if (*status.due == 0) {
        return status.firstDue && std::isfinite(*status.firstDue)
                   ? QueueSummary{Tone::Neutral, tr("No job is overdue."),
                                  tr("The next is due %1.").arg(codec.relativeText(*status.firstDue, now))}
                   : QueueSummary{Tone::Neutral,
                                  status.firstDue ? tr("No job is overdue.") : tr("No job is waiting.")};
    }
    QueueSummary answer{Tone::Neutral,
                        countText(*status.due, tr("%1 job is overdue"), tr("%1 jobs are overdue"))};
    const double oldest = status.firstDue.value_or(now);
    if (oldest < now && std::isfinite(oldest) && !(codec.isTime() && isSentinel(oldest))) {
        answer.headline +=
            (status.due == 1 ? tr(", by %1") : tr(", the oldest by %1")).arg(codec.lengthText(now - oldest));
    }
    answer.headline += u'.';
    return answer;
}

QString flowText(const QueueStatus& status, const QueueActivity& activity)
{
    const Flow flow = activity.flow.value_or(Flow());
    if (flow.becomingDue > 0 || flow.finishing > 0) {
        return tr("Jobs become due at %1 and finish at %2.")
            .arg(rateText(flow.becomingDue), rateText(flow.finishing));
    }
    const qint64 held = activity.claimed.value_or(0) - status.expiredLeases.value_or(0);
    if (held > 0) {
        return countText(held, tr("%1 is running."), tr("%1 are running."));
    }
    return activity.flow && status.due > 0 ? tr("No job is running.") : QString();
}

QString leasesText(const QueueStatus& status, const QueueActivity& activity)
{
    const qint64 expired = status.expiredLeases.value_or(0);
    const Job first = activity.leases.value(0);
    if (expired == 1 && !first.owner.isEmpty() && first.time && first.time <= status.now) {
        return tr("%1 holds an expired lease.").arg(first.owner);
    }
    return expired > 0 ? countText(expired, tr("%1 lease has expired."), tr("%1 leases have expired."))
                       : QString();
}

} // namespace

QueueSummary summarizeQueue(const health::Subject& queue, const QueueActivity& activity)
{
    const QueueStatus& status = *queue.counts;
    QueueSummary answer = latenessSummary(status);
    QStringList details = status.obstacles;
    if (!status.problems.isEmpty() && status.problems.first().severity > Severity::Note) {
        const QueueProblem& worst = status.problems.first();
        answer = {toneOf(worst.severity), worst.headline, worst.explanation};
        details.clear();
    } else if (queue.library != ownLibrary && status.waiting > 0) {
        answer = {Tone::Neutral,
                  countText(*status.waiting, tr("%1 job is waiting."), tr("%1 jobs are waiting."))};
    }
    details << answer.detail << flowText(status, activity) << leasesText(status, activity)
            << status.unknowns.value(0);
    details << health::forecastText(status);
    details.removeAll(QString());
    details.removeIf([&](const QString& sentence) { return answer.headline.contains(sentence); });
    answer.detail = details.join(u' ');
    return answer;
}

TableCell nameCell(const Job& job)
{
    // The start of a random id tells it apart, and leaves room for the payload.
    static const QRegularExpression random("^(?=.*[a-f])[0-9a-f-]{24,}$");
    TableCell cell = memberCell(job.id);
    if (random.match(cell.text).hasMatch()) {
        cell.text = cell.text.left(8) + u'…';
    }
    cell.text += job.name.isEmpty() ? QString() : " · " + previewText(job.name, 60);
    return cell;
}

TableCell stateCell(const Job& job, std::optional<double> now)
{
    const bool isPast = now && job.time && job.time <= now;
    if (job.isOrphan) {
        return {tr("▲ record missing"), Colour::Danger};
    }
    const auto named = [&](const QString& own) {
        return job.libraryState.isEmpty() ? own : job.libraryState.toLower();
    };
    switch (job.state) {
    case JobState::Scheduled:
        return isPast ? TableCell{tr("● overdue"), Colour::Warning}
                      : TableCell{"○ " + named(tr("waiting")), Colour::Accent};
    case JobState::Claimed:
        return isPast ? TableCell{tr("▲ lease expired"), Colour::Danger}
                      : TableCell{"■ " + named(tr("claimed")), Colour::Lease};
    case JobState::Done:
        return {"✓ " + named(tr("done")), Colour::Good};
    case JobState::Dead:
        return {"✕ " + named(tr("dead")), Colour::Danger};
    case JobState::Cancelled:
        return {tr("cancelled"), Colour::Muted};
    case JobState::Missing:
        break;
    }
    return {tr("not in the queue"), Colour::Muted};
}

TableCell unknownCell()
{
    return {QStringLiteral("–"), Colour::Muted};
}

QString attemptText(const Job& job)
{
    if (job.attempt == 0) {
        return unknownCell().text;
    }
    return job.maxAttempts ? tr("%1 of %2").arg(countText(job.attempt), countText(*job.maxAttempts))
                           : countText(job.attempt);
}

TableCell payloadCell(const QByteArray& excerpt, const QString& highlight)
{
    return {linesText(excerpt).replace(u'\n', u' '), Colour::Text, Font::Code, highlight};
}

TableCell errorCell(const QByteArray& error, const QString& highlight)
{
    return {linesText(errorLineOf(error).left(200)), Colour::Danger, Font::Body, highlight};
}

} // namespace scoreline::views
