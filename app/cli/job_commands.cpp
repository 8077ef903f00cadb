#include "app/cli/job_commands.h"

#include "models/base/values/time_parsing.h"

namespace scoreline::app {

using namespace queues;

Parameter jobIdParameter()
{
    return {"ID", {}, tr("The job's id"), Parameter::Kind::Required};
}

Parameter leaseParameter()
{
    return {"--lease", "D", tr("How long the lease lasts (default 30s)")};
}

Task<std::optional<DueTime>> dueTimeFrom(Arguments arguments)
{
    if (arguments.has("--in") && arguments.has("--at")) {
        co_return fail(ErrorKind::BadInput, tr("--in and --at were both given."), tr("Give one of them."));
    }
    const std::optional<Span> delay = co_await arguments.parsed("--in", parseSpan);
    const std::optional<Moment> moment = co_await arguments.parsed("--at", parseMoment);
    co_return delay ? std::optional<DueTime>(delay) : std::optional<DueTime>(moment);
}

QList<CliCommand> jobCommands()
{
    return jobProducerCommands() + jobClaimCommands() + jobChangeCommands() +
           QList<CliCommand>{jobStatusCommand(), jobWorkCommand()};
}

} // namespace scoreline::app
