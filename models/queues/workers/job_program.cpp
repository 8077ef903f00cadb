#include "models/queues/workers/job_program.h"

#include "models/base/values/bytes.h"

namespace scoreline::queues {
namespace {

Task<Done> runForJob(Program program, QByteArray queue, ClaimedJob job, std::stop_token stop)
{
    program.environment.insert("SCORELINE_QUEUE", displayText(queue));
    program.environment.insert("SCORELINE_JOB_ID", displayText(job.id));
    program.environment.insert("SCORELINE_JOB_ATTEMPT", QString::number(job.attempt));
    program.input = job.payload.value_or(QByteArray());
    Result<ProgramExit> ended = co_await attempt(runProgram(program, stop));
    if (!ended && ended.error().kind == ErrorKind::Storage) {
        ended.error().remedy.prepend(tr("Its job was released.") + u' ');
    }
    co_await ended;
    if (ended->status != 0) {
        co_return fail(ErrorKind::BadInput, ended->text());
    }
    co_return Done{};
}

} // namespace

JobHandler jobHandlerFor(const Program& program, const QByteArray& queue)
{
    return [program, queue](const ClaimedJob& job, const std::stop_token& stop) {
        return runForJob(program, queue, job, stop);
    };
}

} // namespace scoreline::queues
