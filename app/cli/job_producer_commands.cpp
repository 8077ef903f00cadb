#include "app/cli/job_commands.h"
#include "app/cli/output.h"
#include "app/cli/progress_line.h"
#include "models/base/values/bytes.h"
#include "models/base/values/time_parsing.h"
#include "models/queues/jobs/job_series.h"

#include <QFile>

namespace scoreline::app {

using namespace queues;

namespace {

/// Reads one byte past the limit, and no more, so that an endless input is refused at once.
Result<QByteArray> payloadIn(const Arguments& arguments)
{
    if (!arguments.has("--payload-file")) {
        return arguments.raw("--payload");
    }
    if (arguments.has("--payload")) {
        return fail(ErrorKind::BadInput, tr("--payload and --payload-file were both given."),
                    tr("Give one of them."));
    }
    QFile file(arguments.text("--payload-file"));
    const bool isOpen =
        file.fileName() == "-" ? file.open(stdin, QIODevice::ReadOnly) : file.open(QIODevice::ReadOnly);
    const QByteArray payload = isOpen ? file.read(maxPayloadBytes + 1) : QByteArray();
    if (!isOpen || file.error() != QFile::NoError) {
        return fail(ErrorKind::BadInput,
                    tr("%1 cannot be read: %2.")
                        .arg(previewText(arguments.raw("--payload-file")), file.errorString()));
    }
    return payload;
}

Task<NewJob> jobFrom(Arguments arguments)
{
    NewJob job{.id = arguments.bytes("ID"), .idempotencyKey = arguments.bytes("--idempotency-key")};
    job.payload = co_await payloadIn(arguments);
    job.due = (co_await dueTimeIn(arguments)).value_or(job.due);
    if (arguments.has("--max-attempts")) {
        job.maxAttempts = co_await arguments.number("--max-attempts", 0);
    }
    co_await job.validate();
    co_return job;
}

Task<Outcome> addJob(Invocation& call)
{
    QList<NewJob> jobs;
    jobs.append(co_await jobFrom(call.arguments));
    const KeyFacts queue = co_await call.openKey();
    const QList<Enqueued> outcomes = co_await enqueueJobs(call.session, queue, jobs, call.force());

    const Enqueued& enqueued = outcomes.first();
    QJsonObject json{{"enqueued", enqueued.added},
                     {"time", timeJson(enqueued.due ? queue.timeOf(*enqueued.due) : std::nullopt)}};
    putBytes(json, "id", enqueued.id);
    co_return Outcome{json, enqueued.due
                                ? tr("Enqueued %1, due at %2.\n")
                                      .arg(previewText(enqueued.id), queue.codec.pointText(*enqueued.due))
                                : tr("Nothing was added: the queue already has this job, as %1.\n")
                                      .arg(previewText(enqueued.id))};
}

Task<Outcome> fill(Invocation& call)
{
    JobSeries series;
    series.model = co_await jobFrom(call.arguments);
    series.count = co_await call.arguments.number("--count", 1);
    series.spread = co_await call.arguments.parsed("--spread", parseSpan);
    const KeyFacts queue = co_await call.openKey();
    const SeriesPlan plan = co_await planSeries(series, call.session.clock, queue.codec, call.force());

    const bool applies = call.arguments.has("--apply");
    SeriesReport report;
    if (applies) {
        ProgressLine progress;
        const Steering steering = progress.steering();
        report = co_await enqueueSeries(call.session, queue, plan, call.force(), steering);
    }
    Outcome outcome{
        {{"applied", applies}, {"count", series.count}, {"added", report.added}, {"known", report.known}},
        applies ? report.text() + u'\n'
                : plan.text(queue.codec) + tr("\nThis was a preview. Add --apply to enqueue them.\n")};
    outcome.note(report.ending);
    co_return outcome;
}

} // namespace

QList<CliCommand> jobProducerCommands()
{
    const QList<Parameter> job{
        keyParameter(),
        jobIdParameter(),
        {"--in", "D", tr("Due after this delay")},
        {"--at", "T", tr("Due at this time (now)")},
        {"--payload", "TEXT", tr("Stored exactly as given")},
        {"--payload-file", "FILE", tr("The payload from a file, or from - for the input")},
        {"--max-attempts", "N", tr("How many claims before it is dead (5)")},
        {"--idempotency-key", "K", tr("A second job with this key adds nothing")}};
    const QList<Parameter> many{{"--count", "N", tr("How many"), Parameter::Kind::Required},
                                {"--spread", "D", tr("Spread the due times evenly over this long")},
                                applyParameter()};
    return {
        {{"job add", tr("Enqueue a job. A known id adds nothing"), job}, addJob},
        {{"job fill", tr("Enqueue many jobs. {n} in the id or the payload is a job's number"), job + many},
         fill}};
}

} // namespace scoreline::app
