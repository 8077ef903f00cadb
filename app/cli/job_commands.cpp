#include "app/cli/cli_command.h"
#include "app/cli/output.h"
#include "models/core/bytes.h"
#include "models/core/number_text.h"
#include "models/core/time_parsing.h"
#include "models/jobs/job_lens.h"
#include "models/jobs/job_operations.h"

#include <QCoreApplication>
#include <QJsonArray>

namespace scoreline {
namespace {

Task<NewJob> jobFrom(Arguments arguments)
{
    if (arguments.has("--in") && arguments.has("--at")) {
        co_return fail(ErrorKind::BadInput, tr("--in and --at were both given."), tr("Give one of them."));
    }
    NewJob job{.id = arguments.bytes("ID"),
               .payload = arguments.raw("--payload"),
               .idempotencyKey = arguments.bytes("--idempotency-key")};
    const std::optional<Span> delay = co_await arguments.parsed("--in", parseSpan);
    const std::optional<Moment> moment = co_await arguments.parsed("--at", parseMoment);
    if (delay) {
        job.due = *delay;
    } else if (moment) {
        job.due = *moment;
    }
    if (arguments.has("--max-attempts")) {
        job.maxAttempts = co_await arguments.number("--max-attempts", 0);
    }
    co_return job;
}

Task<Outcome> add(Invocation& call)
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

Task<Outcome> claim(Invocation& call)
{
    ClaimRequest request{.owner = QStringLiteral("cli-%1").arg(QCoreApplication::applicationPid())};
    request.count = co_await call.arguments.number("--count", 1);
    request.lease = co_await call.arguments.parsed("--lease", parseSpan);
    const KeyFacts queue = co_await call.openKey();
    const QList<ClaimedJob> jobs = co_await claimJobs(call.session, queue, request, call.force());

    QJsonArray entries;
    QList<QStringList> rows;
    for (const ClaimedJob& job : jobs) {
        QJsonObject entry{{"token", QString::fromLatin1(job.token)},
                          {"attempt", job.attempt},
                          {"lease_ends", timeJson(queue.timeOf(job.deadline))}};
        putBytes(entry, "id", job.id);
        putBytes(entry, "payload", job.payload);
        entries.append(entry);
        rows.append({displayText(job.id), displayText(job.token), countText(job.attempt),
                     queue.codec.pointText(job.deadline), previewText(job.payload.value_or(QByteArray()))});
    }
    co_return Outcome{
        {{"jobs", entries}},
        rows.isEmpty()
            ? tr("No job is due.\n")
            : tableText({tr("Job"), tr("Token"), tr(">Attempt"), tr("Lease ends"), tr("Payload")}, rows)};
}

Task<Outcome> done(Invocation& call)
{
    const QByteArray id = call.arguments.bytes("ID");
    const KeyFacts queue = co_await call.openKey();
    const Acknowledgement answer =
        co_await completeJob(call.session, queue, id, call.arguments.raw("--token"), call.force());
    const QString state = jobStateName(answer.state);
    co_return Outcome{
        {{"state", state}, {"accepted", answer.accepted}},
        answer.accepted
            ? tr("%1 is done.\n").arg(previewText(id))
            : tr("The token is stale, so nothing changed. %1 is %2.\n").arg(previewText(id), state),
        answer.accepted ? ExitStatus::Done : ExitStatus::AnswerIsNo};
}

Task<Outcome> recover(Invocation& call)
{
    const KeyFacts queue = co_await call.openKey();
    // A fixed cutoff ends the loop even while more leases keep running out.
    const double cutoff = co_await call.session.clock.now(queue.codec);
    Recovery total{.hasMore = true};
    std::optional<Error> problem;
    while (total.hasMore && !problem) {
        const Result<Recovery> batch =
            co_await attempt(recoverJobs(call.session, queue, call.force(), cutoff));
        if (batch) {
            total = {total.recovered + batch->recovered, total.dead + batch->dead, batch->hasMore};
        } else if (total.recovered + total.dead == 0) {
            co_return fail(batch.error());
        } else {
            problem = batch.error();
        }
    }
    co_return Outcome{{{"recovered", total.recovered}, {"dead", total.dead}},
                      tr("%1 recovered and due now, %2 dead after their last attempt.\n")
                          .arg(countText(total.recovered), countText(total.dead)),
                      problem ? exitStatusPartway(*problem) : ExitStatus::Done,
                      problem};
}

Task<Outcome> statusOfJob(Invocation& call, KeyFacts queue)
{
    const Job job = co_await readJob(call.session, queue, call.arguments.bytes("ID"));
    const QString why = explainJob(job, queue.codec, valueOf(call.session.clock.now(queue.codec)));
    const QString state = jobStateName(job.state);
    QJsonObject json{{"state", state}, {"attempt", job.record ? job.record->attempt : 0}, {"why", why}};
    putBytes(json, "id", job.id);
    putBytes(json, "payload", job.payload);
    co_return Outcome{json, tr("%1 is %2. %3\n").arg(previewText(job.id), state, why)};
}

Task<Outcome> status(Invocation& call)
{
    const KeyFacts queue = co_await call.openKey();
    if (call.arguments.has("ID")) {
        co_return co_await statusOfJob(call, queue);
    }
    const QueueStatus read = co_await readQueueStatus(call.session, queue);
    co_return Outcome{
        {{"scheduled", read.scheduled},
         {"due", read.now ? QJsonValue(read.due) : QJsonValue()},
         {"claimed", read.claimed},
         {"lease_expired", read.now ? QJsonValue(read.expiredLeases) : QJsonValue()},
         {"done", read.done},
         {"dead", read.dead}},
        tableText({tr(">Scheduled"), tr(">Of those due"), tr(">Claimed"), tr(">Done"), tr(">Dead")},
                  {{countText(read.scheduled), read.now ? countText(read.due) : tr("unknown"),
                    countText(read.claimed), countText(read.done), countText(read.dead)}})};
}

} // namespace

QList<CliCommand> jobCommands()
{
    using Kind = Parameter::Kind;
    const Parameter id{"ID", {}, tr("The job's id"), Kind::Required};
    return {
        {{"job add",
          tr("Enqueue a job. A known id adds nothing"),
          {keyParameter(),
           id,
           {"--in", "D", tr("Due after this delay")},
           {"--at", "T", tr("Due at this time (now)")},
           {"--payload", "TEXT", tr("Stored exactly as given")},
           {"--max-attempts", "N", tr("How many claims before it is dead (5)")},
           {"--idempotency-key", "K", tr("A second job with this key adds nothing")}}},
         add},
        {{"job claim",
          tr("Take due jobs under a lease"),
          {keyParameter(),
           {"--count", "N", tr("How many at most (1)")},
           {"--lease", "D", tr("How long (30s)")}}},
         claim},
        {{"job done",
          tr("Complete a claimed job"),
          {keyParameter(), id, {"--token", "TOKEN", tr("The token from the claim"), Kind::Required}}},
         done},
        {{"job recover", tr("Take back jobs whose lease ran out"), {keyParameter()}}, recover},
        {{"job status", tr("Count the jobs, or explain one"), {keyParameter(), {"ID", {}, tr("A job's id")}}},
         status}};
}

} // namespace scoreline
