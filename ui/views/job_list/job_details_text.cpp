#include "ui/views/job_list/job_details_text.h"

#include "models/base/decoding/content_text.h"
#include "models/base/values/bytes.h"
#include "models/base/values/number_text.h"
#include "models/base/values/time_text.h"
#include "models/queues/details/stack_trace.h"
#include "ui/views/job_list/job_text.h"

namespace scoreline::views {

using namespace queues;

namespace {

constexpr qsizetype maxTitleLength = 48;
constexpr qsizetype attemptsShown = 10;
constexpr qsizetype maxTraceBytes = qsizetype{32} * 1024;

/// To the millisecond, up to a minute.
QString exactLengthText(double length, ScoreCodec codec)
{
    const double seconds = codec.isTime() ? length / codec.unitsPerSecond() : 0;
    return seconds >= 1 && seconds < 60 ? tr("%1 s").arg(seconds, 0, 'f', 3) : codec.lengthText(length);
}

SpanRow attemptRow(const JobAttempt& each, qint64 number, const InspectedJob& inspected)
{
    using Outcome = JobAttempt::Outcome;
    const std::optional<double> waitEnd = each.startedAt ? each.startedAt : inspected.now;
    const std::optional<double> runEnd = each.endedAt ? each.endedAt : inspected.now;
    SpanRow entry;
    QStringList parts;
    if (each.readyAt && waitEnd >= each.readyAt) {
        entry.spans.append({*each.readyAt, *waitEnd});
        parts << tr("waited %1").arg(exactLengthText(*waitEnd - *each.readyAt, inspected.codec));
    }
    if (each.startedAt && runEnd) {
        const std::array colours{Colour::Faint, Colour::Lease, Colour::Good, Colour::Danger};
        const QStringList forms{{}, tr("running for %1"), tr("ran %1"), tr("failed after %1")};
        entry.spans.append({*each.startedAt, std::max(*runEnd, *each.startedAt),
                            colours.at(static_cast<std::size_t>(each.outcome))});
        parts << forms.at(static_cast<qsizetype>(each.outcome))
                     .arg(exactLengthText(std::max(*runEnd - *each.startedAt, 0.0), inspected.codec));
    }
    if (each.outcome == Outcome::Waiting && parts.isEmpty()) {
        parts << tr("not due yet");
    }
    entry.text = tr("%1: %2").arg(countText(number), parts.join(", ")) +
                 (each.worker.isEmpty() ? QString() : " · " + each.worker);
    return entry;
}

void addAttempts(Details& details, const InspectedJob& inspected)
{
    const QList<JobAttempt>& attempts =
        inspected.details.attempts.isEmpty() ? inspected.job.attempts : inspected.details.attempts;
    const qint64 started =
        std::ranges::count_if(attempts, [](const JobAttempt& each) { return each.startedAt.has_value(); });
    const qint64 unknown = std::max<qint64>(inspected.job.attempt - started, 0);
    QList<SpanRow> rows;
    for (qsizetype index = std::max<qsizetype>(attempts.size() - attemptsShown, 0); index < attempts.size();
         ++index) {
        rows << attemptRow(attempts[index], unknown + index + 1, inspected);
    }
    if (started > 0) {
        details.heading(unknown > 0 ? tr("Attempts · earlier ones are not stored") : tr("Attempts"))
            .bars(rows);
    }
}

void addError(Details& details, const InspectedJob& inspected)
{
    const QByteArray& error = inspected.job.lastError;
    const QByteArray& stored = inspected.details.stackTrace;
    const QByteArray trace =
        (stored.isEmpty() && error.trimmed().contains('\n') ? error : stored).left(maxTraceBytes);
    if (!error.isEmpty() && !trace.contains(error.left(maxTraceBytes).trimmed())) {
        details.content(tr("Last error"), error);
    }
    if (!trace.isEmpty()) {
        const QString whole = linesText(trace.trimmed());
        const QString folded = foldedStackTrace(trace);
        details
            .heading(error.isEmpty() ? tr("Stack trace of an earlier attempt")
                                     : tr("Last error · stack trace"))
            .code(folded, {folded.contains(u'…') ? whole : QString(), tr("Show every frame"),
                           tr("Fold the libraries' frames")});
    }
}

void addFlow(Details& details, const InspectedJob& inspected, const JobOpener& open)
{
    const QList<RelatedJob>& tree = inspected.details.tree;
    const auto self = std::ranges::find(tree, inspected.job.id, &RelatedJob::id);
    if (self == tree.end()) {
        return;
    }
    details.heading(tr("Flow"));
    for (const RelatedJob& relative : tree) {
        const QString place =
            relative.queue == self->queue ? QString() : previewText(relative.queue.name, 20) + " › ";
        const QString label = QString(qsizetype{3} * std::max(relative.depth - 1, 0), QChar::Nbsp) +
                              (relative.depth > 0 ? "└ " : "") + place +
                              nameCell({.id = relative.id.left(36), .name = relative.name.left(24)}).text +
                              " · " + relative.state;
        if (relative.id == self->id && relative.queue == self->queue) {
            details.paragraph(label);
        } else {
            details.link("relative", {label, [open, relative] { open(relative.queue, relative.id); }});
        }
    }
    if (inspected.details.moreChildren > 0) {
        details.paragraph(tr("and %1 more").arg(countText(inspected.details.moreChildren)));
    }
}

void addFacts(Details& details, const Job& job, std::optional<double> now)
{
    details.heading(tr("Job"))
        .fact(tr("State"), stateCell(job, now).text)
        .fact(tr("Attempt"), attemptText(job));
    const QList<std::pair<QString, QString>> facts{
        {tr("Name"), previewText(job.name)},
        {tr("Queue"), previewText(job.queueName)},
        {job.state == JobState::Claimed ? tr("Owner") : tr("Last owner"), job.owner},
        {tr("Idempotency"), previewText(job.idempotencyKey)}};
    for (const auto& [label, text] : facts) {
        if (!text.isEmpty()) {
            details.fact(label, text);
        }
    }
}

void addHistory(Details& details, const InspectedJob& inspected)
{
    const ScoreCodec codec = inspected.codec;
    if (!inspected.job.events.isEmpty()) {
        details.heading(codec.isTime() ? withZone(tr("History")) : tr("History"));
    }
    const std::optional<Instant> today = inspected.now ? codec.instantOf(*inspected.now) : std::nullopt;
    for (const JobEvent& event : inspected.job.events) {
        const std::optional<Instant> time = codec.instantOf(event.at);
        const bool isToday = time && today && toDateTime(*time).date() == toDateTime(*today).date();
        const QString when = time ? dateTimeText(*time).chopped(4) : codec.pointText(event.at);
        details.fact(isToday ? timeOfDayText(*time) : when, event.text,
                     event.isError ? Tone::Danger : Tone::Neutral);
    }
}

} // namespace

Details whyDetails(const Job& job)
{
    QString question = tr("What happened to it?");
    if (job.state == JobState::Scheduled || job.state == JobState::Claimed) {
        question =
            job.state == JobState::Scheduled ? tr("Why has it not run?") : tr("Why has it not finished?");
    }
    Details details(previewText(job.id, maxTitleLength) +
                    (job.name.isEmpty() ? QString() : " · " + previewText(job.name, maxTitleLength)));
    details.heading(question).paragraph(job.why);
    return details;
}

void addJobDetails(Details& details, const InspectedJob& inspected, const JobOpener& open)
{
    const Job& job = inspected.job;
    const JobDetails& more = inspected.details;
    if (job.state == JobState::Missing) {
        return;
    }
    addAttempts(details, inspected);
    addError(details, inspected);
    if (const QByteArray payload = job.data.isEmpty() ? job.payload.value_or(QByteArray()) : job.data;
        !payload.isEmpty()) {
        details.content(tr("Payload"), payload);
    } else if (!job.payload && job.id.size() > maxTitleLength) {
        details.content(tr("Member"), job.id);
    }
    addFlow(details, inspected, open);
    if (!more.log.isEmpty()) {
        details
            .heading(more.logLines > more.log.size()
                         ? tr("Log · the last %1 of %2 lines")
                               .arg(countText(more.log.size()), countText(more.logLines))
                         : tr("Log"))
            .code(linesText(more.log.join('\n').right(maxTraceBytes)));
    }
    for (const auto& [title, content] :
         {std::pair(tr("Result"), more.result), std::pair(tr("Options"), more.options)}) {
        if (!content.isEmpty()) {
            details.content(title, content);
        }
    }
    for (const QString& unknown : more.unknowns) {
        details.paragraph(unknown, Tone::Warning);
    }
    addFacts(details, job, inspected.now);
    addHistory(details, inspected);
}

} // namespace scoreline::views
