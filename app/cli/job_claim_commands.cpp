#include "app/cli/job_commands.h"
#include "app/cli/output.h"
#include "models/base/values/bytes.h"
#include "models/base/values/number_text.h"
#include "models/base/values/time_parsing.h"
#include "models/queues/jobs/job_operations.h"

#include <QCoreApplication>
#include <QJsonArray>

namespace scoreline::app {

using namespace queues;

namespace {

Task<Outcome> claim(Invocation& call)
{
    ClaimRequest request{.owner = QStringLiteral("cli-%1").arg(QCoreApplication::applicationPid())};
    request.count = co_await call.arguments.number("--count", 1);
    request.lease = co_await call.arguments.parsed("--lease", parseSpan);
    const KeyFacts queue = co_await call.openQueue();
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

Lease leaseFrom(const Arguments& arguments)
{
    return {arguments.bytes("ID"), arguments.raw("--token")};
}

Outcome outcomeOf(const Acknowledgement& answer, const Lease& lease, const KeyFacts& queue)
{
    const QString state = jobStateName(answer.state);
    QString text = tr("%1 is %2").arg(previewText(lease.id), state);
    if (answer.time) {
        text += (answer.state == JobState::Claimed ? tr(" until %1") : tr(" for %1"))
                    .arg(queue.codec.pointText(*answer.time));
    }
    return {{{"state", state},
             {"accepted", answer.accepted},
             {"time", timeJson(answer.time ? queue.timeOf(*answer.time) : std::nullopt)}},
            (answer.accepted ? QString() : answer.staleTokenText() + u' ') + text + ".\n",
            answer.accepted ? ExitStatus::Done : ExitStatus::AnswerIsNo};
}

Task<Outcome> done(Invocation& call)
{
    const Lease lease = leaseFrom(call.arguments);
    const KeyFacts queue = co_await call.openQueue();
    const Acknowledgement answer =
        co_await completeJob(call.session, queue, lease.id, lease.token, call.force());
    co_return outcomeOf(answer, lease, queue);
}

Task<Outcome> failAttempt(Invocation& call)
{
    const Lease lease = leaseFrom(call.arguments);
    JobFailure failure{.cause = call.arguments.raw("--error")};
    failure.delay = co_await call.arguments.parsed("--in", parseSpan);
    const KeyFacts queue = co_await call.openQueue();
    const Acknowledgement answer = co_await failJob(call.session, queue, lease, failure, call.force());
    co_return outcomeOf(answer, lease, queue);
}

Task<Outcome> extend(Invocation& call)
{
    const Lease lease = leaseFrom(call.arguments);
    const std::optional<Span> length = co_await call.arguments.parsed("--lease", parseSpan);
    const KeyFacts queue = co_await call.openQueue();
    const Acknowledgement answer = co_await extendLease(call.session, queue, lease, length, call.force());
    co_return outcomeOf(answer, lease, queue);
}

Task<Outcome> release(Invocation& call)
{
    const Lease lease = leaseFrom(call.arguments);
    const KeyFacts queue = co_await call.openQueue();
    const Acknowledgement answer = co_await releaseJob(call.session, queue, lease, call.force());
    co_return outcomeOf(answer, lease, queue);
}

Task<Batch> recoverSome(Invocation& call, KeyFacts queue, double cutoff, Recovery& total)
{
    const Recovery batch = co_await recoverJobs(call.session, queue, call.force(), cutoff);
    total.recovered += batch.recovered;
    total.dead += batch.dead;
    const qint64 handled = batch.recovered + batch.dead;
    co_return Batch{.handled = handled, .changedData = handled > 0, .isLast = !batch.hasMore};
}

Task<Outcome> recover(Invocation& call)
{
    const KeyFacts queue = co_await call.openQueue();
    // A fixed cutoff ends the loop even if more leases keep expiring.
    const double cutoff = co_await call.session.clock.now(queue.codec);
    Recovery total;
    const ProgressControl noProgress;
    const NextBatch next = [&] { return recoverSome(call, queue, cutoff, total); };
    const BatchOutcome ending = co_await runBatches(std::nullopt, noProgress, next);

    Outcome outcome{{{"recovered", total.recovered}, {"dead", total.dead}},
                    tr("%1 recovered and due now, %2 dead after their last attempt.\n")
                        .arg(countText(total.recovered), countText(total.dead))};
    outcome.applyEnding(ending);
    co_return outcome;
}

} // namespace

QList<CliCommand> jobClaimCommands()
{
    const QList<Parameter> held{
        queueParameter(),
        jobIdParameter(),
        {"--token", "TOKEN", tr("The token from the claim"), Parameter::Kind::Required}};
    const QList<Parameter> failure{{"--error", "TEXT", tr("The error message to record")},
                                   {"--in", "D", tr("Retry after this delay instead of the backoff")}};
    return {
        {{"job claim",
          tr("Claim due jobs under a lease"),
          {queueParameter(), {"--count", "N", tr("Maximum number of jobs (default 1)")}, leaseParameter()}},
         claim},
        {{"job done", tr("Complete a claimed job"), held}, done},
        {{"job fail", tr("Fail a claimed job. It is retried after its backoff, or marked dead"),
          held + failure},
         failAttempt},
        {{"job extend", tr("Extend a claimed job's lease"), held + QList<Parameter>{leaseParameter()}},
         extend},
        {{"job release", tr("Return a claimed job to the queue without attempting it"), held}, release},
        {{"job recover", tr("Recover jobs whose lease has expired"), {queueParameter()}}, recover}};
}

} // namespace scoreline::app
