#include "models/base/async/waiting.h"
#include "models/base/values/bytes.h"
#include "models/base/values/number_text.h"
#include "models/base/values/time_text.h"
#include "models/limiters/traffic/concurrent_clients.h"
#include "models/queues/jobs/job_operations.h"
#include "models/queues/workers/worker.h"
#include "models/training/labs/lab_operation.h"

namespace scoreline::training {

using namespace limiters;
using namespace queues;

namespace {

using Kind = LabParameter::Kind;

/// Long enough to catch a second worker running the same job, if that could happen.
constexpr std::chrono::milliseconds afterLastJob = 300ms;

Task<Done> enqueue(LabCall call)
{
    const KeyFacts queue = co_await call.facts();
    NewJob job;
    job.id = co_await call.text("id");
    job.payload = co_await call.text("payload");
    job.due = Span(Duration(call.length("in")));
    const QList<NewJob> jobs{job};
    const QList<Enqueued> enqueued = co_await enqueueJobs(call.session(), queue, jobs, Force::Yes);
    const double due = enqueued.first().due.value_or(0);
    call.addOutput(enqueued.first().added
                       ? tr("%1 is due at %2.").arg(previewText(job.id), queue.codec.pointText(due))
                       : tr("%1 already exists, so it was not added again.").arg(previewText(job.id)));
    call.saveResult("added", enqueued.first().added ? 1 : 0);
    call.saveResult("due", scoreText(due));
    co_return Done{};
}

Task<Done> claim(LabCall call)
{
    const KeyFacts queue = co_await call.facts();
    const QByteArray owner = co_await call.text("owner");
    const ClaimRequest request{.lease = Span(Duration(call.length("lease"))),
                               .owner = QString::fromUtf8(owner)};
    const QList<ClaimedJob> jobs = co_await claimJobs(call.session(), queue, request, Force::Yes);
    const ClaimedJob job = jobs.value(0);
    call.addOutput(jobs.isEmpty()
                       ? tr("%1 got no job.").arg(previewText(owner))
                       : tr("%1 claimed %2, on attempt %3.")
                             .arg(previewText(owner), previewText(job.id), countText(job.attempt)));
    call.saveResult("count", jobs.size());
    call.saveResult("id", job.id);
    call.saveResult("token", job.token);
    call.saveResult("attempt", job.attempt);
    co_return Done{};
}

Task<Done> complete(LabCall call)
{
    const KeyFacts queue = co_await call.facts();
    const QByteArray id = co_await call.text("id");
    const QByteArray token = co_await call.text("token");
    const Acknowledgement answer = co_await completeJob(call.session(), queue, id, token, Force::Yes);
    call.addOutput(answer.accepted ? tr("%1 is done.").arg(previewText(id))
                                   : tr("Rejected. %1").arg(answer.staleTokenText()));
    call.saveResult("accepted", answer.accepted ? 1 : 0);
    co_return Done{};
}

Task<Done> recover(LabCall call)
{
    const KeyFacts queue = co_await call.facts();
    const Recovery recovery = co_await recoverJobs(call.session(), queue, Force::Yes);
    call.addOutput(countText(recovery.recovered, tr("%1 job was recovered."), tr("%1 jobs were recovered.")));
    call.saveResult("recovered", recovery.recovered);
    co_return Done{};
}

struct WorkerOutput {
    ByteStrings lines;
    /// In milliseconds, by the server's clock.
    double firstAt = 0;
};

Task<Done> printPayload(LabCall call, WorkerOutput* workerOutput, QString owner, ClaimedJob job)
{
    const Instant now = call.session().clock.runningTime();
    if (workerOutput->lines.isEmpty()) {
        workerOutput->firstAt = std::ceil(ScoreCodec(Unit::Milliseconds).scoreOf(now));
    }
    workerOutput->lines.append(job.payload.value_or(job.id));
    call.addOutput(
        tr("%1 %2 prints: %3").arg(timeOfDayText(now), owner, previewText(workerOutput->lines.last())));
    co_return Done{};
}

Task<Done> stopWhenDone(LabCall call, const WorkerOutput* workerOutput, std::list<Worker>* workers)
{
    for (const QDeadlineTimer end(call.length("within"));
         workerOutput->lines.size() < call.count("jobs") && !end.hasExpired();) {
        co_await sleepFor(50ms);
    }
    co_await sleepFor(afterLastJob);
    for (Worker& worker : *workers) {
        worker.stop(1s);
    }
    co_return Done{};
}

Task<Done> work(LabCall call)
{
    const KeyFacts queue = co_await call.facts();
    const auto count = static_cast<int>(call.count("workers"));
    SimulatedClients callers(call.session(), count);
    co_await callers.open();
    WorkerOutput workerOutput;
    std::list<Worker> workers;
    std::vector<Task<Done>> tasks;
    for (int number = 0; number < count; ++number) {
        const WorkerSettings settings{.owner = QStringLiteral("worker-%1").arg(number + 1),
                                      .force = Force::Yes};
        const JobHandler handler = [call, &workerOutput, owner = settings.owner](ClaimedJob job,
                                                                                 const std::stop_token&) {
            return printPayload(call, &workerOutput, owner, std::move(job));
        };
        tasks.push_back(workers.emplace_back(callers.at(number), queue, settings, handler).run());
    }
    tasks.push_back(stopWhenDone(call, &workerOutput, &workers));
    call.addOutput(tr("The workers are polling…"));
    const QList<Result<Done>> endings = co_await runTogether(std::move(tasks));
    for (const Result<Done>& ending : endings) {
        co_await ending;
    }
    call.saveResult("printed", workerOutput.lines.join(' '));
    call.saveResult("first_at", scoreText(workerOutput.firstAt));
    co_return Done{};
}

} // namespace

QList<LabOperation> queueOperations()
{
    const LabParameter key{"key", Kind::Key};
    return {{"enqueue",
             tr("Add %id% to the queue, due in %in%"),
             {key, {"id"}, {"in", Kind::Length, "0s", 86'400}, {"payload", Kind::Text, ""}},
             {"added", "due"},
             enqueue},
            {"claim",
             tr("%owner% claims a due job, with a lease of %lease%"),
             {key, {"owner"}, {"lease", Kind::Length, "30s", 86'400}},
             {"count", "id", "token", "attempt"},
             claim},
            {"complete",
             tr("Report %id% as done, with the token %token%"),
             {key, {"id"}, {"token"}},
             {"accepted"},
             complete},
            {"recover", tr("Recover the jobs whose leases have expired"), {key}, {"recovered"}, recover},
            {"work",
             tr("Run %workers% workers, which print each job's payload"),
             {key,
              {"workers", Kind::Count, "1", 10},
              {"jobs", Kind::Count, "1", 1000},
              {"within", Kind::Length, "20s", 60}},
             {"printed", "first_at"},
             work}};
}

} // namespace scoreline::training
