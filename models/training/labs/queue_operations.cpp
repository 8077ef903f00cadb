#include "models/base/async/waiting.h"
#include "models/base/values/bytes.h"
#include "models/base/values/number_text.h"
#include "models/base/values/time_text.h"
#include "models/limiters/side_by_side.h"
#include "models/queues/jobs/job_operations.h"
#include "models/queues/workers/worker.h"
#include "models/training/labs/lab_operation.h"

namespace scoreline::training {

using namespace limiters;
using namespace queues;

namespace {

using namespace std::chrono_literals;
using Kind = LabParameter::Kind;

/// Long enough for a second worker to show itself, if a job could be done twice.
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
    call.say(enqueued.first().added
                 ? tr("%1 is due at %2.").arg(previewText(job.id), queue.codec.pointText(due))
                 : tr("%1 is known already, and was not added again.").arg(previewText(job.id)));
    call.give("added", enqueued.first().added ? 1 : 0);
    call.give("due", scoreText(due));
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
    call.say(jobs.isEmpty() ? tr("%1 gets nothing.").arg(previewText(owner))
                            : tr("%1 holds %2, on attempt %3.")
                                  .arg(previewText(owner), previewText(job.id), countText(job.attempt)));
    call.give("count", jobs.size());
    call.give("id", job.id);
    call.give("token", job.token);
    call.give("attempt", job.attempt);
    co_return Done{};
}

Task<Done> complete(LabCall call)
{
    const KeyFacts queue = co_await call.facts();
    const QByteArray id = co_await call.text("id");
    const QByteArray token = co_await call.text("token");
    const Acknowledgement answer = co_await completeJob(call.session(), queue, id, token, Force::Yes);
    call.say(answer.accepted ? tr("%1 is done.").arg(previewText(id))
                             : tr("Refused. %1").arg(answer.refusalText()));
    call.give("accepted", answer.accepted ? 1 : 0);
    co_return Done{};
}

Task<Done> recover(LabCall call)
{
    const KeyFacts queue = co_await call.facts();
    const Recovery recovery = co_await recoverJobs(call.session(), queue, Force::Yes);
    call.say(countText(recovery.recovered, tr("%1 job was taken back."), tr("%1 jobs were taken back.")));
    call.give("recovered", recovery.recovered);
    co_return Done{};
}

struct Printout {
    Words lines;
    /// In milliseconds, by the server's clock.
    double firstAt = 0;
};

Task<Done> printPayload(LabCall call, Printout* printout, QString owner, ClaimedJob job)
{
    const Instant now = call.session().clock.runningTime();
    if (printout->lines.isEmpty()) {
        printout->firstAt = std::ceil(ScoreCodec(Unit::Milliseconds).scoreOf(now));
    }
    printout->lines.append(job.payload.value_or(job.id));
    call.say(tr("%1 %2 prints: %3").arg(timeOfDayText(now), owner, previewText(printout->lines.last())));
    co_return Done{};
}

Task<Done> stopWhenDone(LabCall call, const Printout* printout, std::list<Worker>* workers)
{
    for (const QDeadlineTimer end(call.length("within"));
         printout->lines.size() < call.count("jobs") && !end.hasExpired();) {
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
    Callers callers(call.session(), count);
    co_await callers.open();
    Printout printout;
    std::list<Worker> workers;
    std::vector<Task<Done>> tasks;
    for (int number = 0; number < count; ++number) {
        const WorkerSettings settings{.owner = QStringLiteral("worker-%1").arg(number + 1),
                                      .force = Force::Yes};
        const JobHandler handler = [call, &printout, owner = settings.owner](ClaimedJob job,
                                                                             const std::stop_token&) {
            return printPayload(call, &printout, owner, std::move(job));
        };
        tasks.push_back(workers.emplace_back(callers.at(number), queue, settings, handler).run());
    }
    tasks.push_back(stopWhenDone(call, &printout, &workers));
    call.say(tr("The workers are polling…"));
    const QList<Result<Done>> endings = co_await runSideBySide(std::move(tasks));
    for (const Result<Done>& ending : endings) {
        co_await ending;
    }
    call.give("printed", printout.lines.join(' '));
    call.give("first_at", scoreText(printout.firstAt));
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
            {"recover", tr("Take back the jobs whose leases have run out"), {key}, {"recovered"}, recover},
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
