#include "app/cli/job_commands.h"
#include "app/cli/output.h"
#include "app/cli/progress_line.h"
#include "models/base/values/bytes.h"
#include "models/base/values/time_parsing.h"
#include "models/queues/actions/queue_actions.h"
#include "models/queues/job_source_factory.h"
#include "models/queues/jobs/job_series.h"

#include <QFile>

namespace scoreline::app {

using namespace queues;

namespace {

/// Reads at most one byte past the limit, so that an endless input is rejected at once.
Result<QByteArray> payloadFrom(const Arguments& arguments)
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
    job.payload = co_await payloadFrom(arguments);
    job.due = (co_await dueTimeFrom(arguments)).value_or(job.due);
    if (arguments.has("--max-attempts")) {
        job.maxAttempts = co_await arguments.number("--max-attempts", 0);
    }
    // A library gives a job without an id one of its own.
    NewJob checked = job;
    checked.id = arguments.has("ID") ? job.id : "-";
    co_await checked.validate();
    co_return job;
}

Task<Outcome> addToLibrary(Invocation& call, std::shared_ptr<JobSource> source, NewJob job)
{
    if (!job.idempotencyKey.isEmpty()) {
        co_return fail(ErrorKind::BadInput, tr("--idempotency-key is only for Scoreline's own queues."),
                       tr("In a library's queue the id serves that purpose."));
    }
    JobDraft draft{job.id, call.arguments.raw("--name"), job.payload, {}, job.maxAttempts};
    draft.delay = co_await delayUntil(job.due, call.session.clock);
    const AddedJob added = co_await addJob(call.session, source, draft, call.force());
    QJsonObject json{{"enqueued", added.isAdded},
                     {"time", timeJson(added.isAdded ? std::optional(added.due) : std::nullopt)}};
    putBytes(json, "id", added.id);
    co_return Outcome{json, added.text() + u'\n'};
}

Task<Outcome> addOne(Invocation& call)
{
    QList<NewJob> jobs;
    jobs.append(co_await jobFrom(call.arguments));
    const KeyFacts queue = co_await call.openQueue();
    if (const std::shared_ptr<JobSource> source = jobSourceFor(call.session, queue);
        descriptionOf(source->address().library).canAddJobs) {
        co_return co_await addToLibrary(call, source, jobs.first());
    }
    if (!call.arguments.has("ID") || call.arguments.has("--name")) {
        co_return fail(ErrorKind::BadInput, tr("A job of this queue needs an id, and has no name."));
    }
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
    const KeyFacts queue = co_await call.openQueue();
    const SeriesPlan plan = co_await planSeries(series, call.session.clock, queue.codec, call.force());

    const bool applies = call.arguments.has("--apply");
    SeriesReport report;
    if (applies) {
        ProgressLine progress;
        const ProgressControl control = progress.control();
        report = co_await enqueueSeries(call.session, queue, plan, call.force(), control);
    }
    Outcome outcome{
        {{"applied", applies}, {"count", series.count}, {"added", report.added}, {"known", report.known}},
        applies ? report.text() + u'\n'
                : plan.text(queue.codec) + tr("\nThis was a preview. Add --apply to enqueue them.\n")};
    outcome.applyEnding(report.ending);
    co_return outcome;
}

} // namespace

QList<CliCommand> jobProducerCommands()
{
    const QList<Parameter> job{
        queueParameter(),
        jobIdParameter(),
        {"--in", "D", tr("Due after this delay")},
        {"--at", "T", tr("Due at this time (default now)")},
        {"--payload", "TEXT", tr("The payload, stored exactly as given")},
        {"--payload-file", "FILE", tr("Read the payload from this file, or - for standard input")},
        {"--max-attempts", "N", tr("Attempts before the job is marked dead (default 5, or the library's)")},
        {"--idempotency-key", "K", tr("A second job with the same key is not added")}};
    const QList<Parameter> many{{"--count", "N", tr("Number of jobs"), Parameter::Kind::Required},
                                {"--spread", "D", tr("Spread the due times evenly over this long")},
                                applyParameter()};
    QList<Parameter> one = job;
    one[1] = {"ID", {}, tr("The job's id. A library's queue can choose one")};
    one.append({"--name", "NAME", tr("In a library's queue: the job's name, class or function")});
    return {
        {{"job add", tr("Enqueue a job, unless the queue already has its id"), one}, addOne},
        {{"job fill", tr("Enqueue many jobs. {n} in the id or payload becomes the job's number"), job + many},
         fill}};
}

} // namespace scoreline::app
