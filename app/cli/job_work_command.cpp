#include "app/cli/job_commands.h"
#include "models/base/platform/platform.h"
#include "models/base/values/bytes.h"
#include "models/base/values/number_text.h"
#include "models/base/values/time_parsing.h"
#include "models/queues/workers/job_program.h"

#include <QCoreApplication>
#include <QSysInfo>

#include <cstdio>

namespace scoreline::app {

using namespace queues;

namespace {

constexpr std::chrono::seconds defaultGrace(3);

Result<Program> programFrom(const Invocation& call)
{
    return Program::find(call.arguments.allText("PROGRAM")).map([&](Program program) {
        program.onErrorOutput = [](const QByteArray& bytes) {
            std::fwrite(bytes.constData(), 1, static_cast<std::size_t>(bytes.size()), stderr);
        };
        if (call.wantsJson()) {
            program.onOutput = program.onErrorOutput;
        }
        return program;
    });
}

void printWorkerProblems(const Worker& worker, ScoreCodec codec)
{
    QObject::connect(&worker, &Worker::retrying,
                     [](const Error& error) { printProblem(tr("%1 Trying again.").arg(error.cause)); });
    QObject::connect(
        &worker, &Worker::jobEnded,
        [codec](const ClaimedJob& job, const Acknowledgement& answer, const QString& cause) {
            const QString id = previewText(job.id, 60);
            if (!cause.isEmpty()) {
                printProblem(tr("%1 failed on attempt %2 (%3). %4")
                                 .arg(id, countText(job.attempt), previewText(cause.toUtf8(), 200),
                                      answer.time
                                          ? tr("It is due again at %1.").arg(codec.pointText(*answer.time))
                                          : tr("It is %1.").arg(jobStateName(answer.state))));
            } else if (!answer.accepted && answer.ending != "released") {
                printProblem(tr("This worker no longer holds %1. %2").arg(id, answer.staleTokenText()));
            }
        });
}

Outcome outcomeOf(const WorkerTally& tally)
{
    return {{{"done", tally.done},
             {"failed", tally.failed},
             {"released", tally.released},
             {"lost", tally.lost},
             {"recovered", tally.recovered}},
            tr("%1 done, %2 failed, %3 released.\n")
                .arg(countText(tally.done), countText(tally.failed), countText(tally.released))};
}

Task<Outcome> work(Invocation& call)
{
    const Program program = co_await programFrom(call);
    WorkerSettings settings{
        .owner =
            QStringLiteral("%1-%2").arg(QSysInfo::machineHostName()).arg(QCoreApplication::applicationPid()),
        .untilEmpty = call.arguments.has("--until-empty"),
        .force = call.force()};
    settings.concurrency = co_await call.arguments.number("--concurrency", 1);
    settings.lease = co_await call.arguments.parsed("--lease", parseSpan);
    const std::optional<Duration> grace = co_await call.arguments.parsed("--grace", parseDuration);
    const KeyFacts queue = co_await call.openQueue();

    Worker worker(call.session, queue, settings, jobHandlerFor(program, queue.key));
    printWorkerProblems(worker, queue.codec);
    onInterrupt(&worker, [&] {
        if (!worker.leases().isEmpty()) {
            printProblem(tr("Stopping. Jobs that do not finish in time are returned to the queue."));
        }
        const Duration wait = std::min<Duration>(grace.value_or(defaultGrace), std::chrono::days(1));
        worker.stop(std::chrono::ceil<std::chrono::milliseconds>(wait));
    });
    const Result<Done> ending = co_await attempt(worker.run());

    Outcome outcome = outcomeOf(worker.tally());
    if (!ending && worker.tally().done + worker.tally().failed == 0) {
        co_return fail(ending.error());
    }
    if (!ending) {
        outcome.problem = ending.error();
        outcome.status = exitStatusPartway(ending.error());
    }
    co_return outcome;
}

} // namespace

CliCommand jobWorkCommand()
{
    using Kind = Parameter::Kind;
    return {{"job work",
             tr("Run a program for each due job, with the payload on standard input"),
             {queueParameter(),
              {"PROGRAM",
               {},
               tr("After --: the program and its arguments. Exit status 0 means done"),
               Kind::Repeated},
              leaseParameter(),
              {"--concurrency", "N", tr("Number of jobs to run at a time (default 1)")},
              {"--grace", "D", tr("How long running jobs may continue after Ctrl+C (default 3s)")},
              {"--until-empty", {}, tr("Exit when no job is due or claimed"), Kind::Flag}}},
            work};
}

} // namespace scoreline::app
