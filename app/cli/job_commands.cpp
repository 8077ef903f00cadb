#include "app/cli/job_commands.h"

#include "models/base/values/time_parsing.h"
#include "models/queues/common/error_pattern.h"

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

Parameter optionalQueueParameter()
{
    return {"KEY", {}, tr("Any key of a queue (default: every queue)")};
}

QList<Parameter> jobFilterParameters()
{
    return {{"--text", "TEXT", tr("Jobs with this text in their id, name or decoded payload")},
            {"--error", "TEXT", tr("Jobs with this text in their error. With a mask, such as <id>, a group")},
            {"--error-group", "TEXT", tr("Exactly the jobs of a group that job errors printed")},
            {"--name", "NAME", tr("Jobs with this text in their name")},
            {"--state", "STATE", tr("Jobs in this state, in Scoreline's word or the library's")},
            fromParameter(),
            toParameter(),
            {"--all", {}, tr("Every job"), Parameter::Kind::Flag}};
}

Task<JobFilter> jobFilterFrom(Arguments arguments)
{
    // An unset shell variable must not select every job.
    for (const char* name : {"--text", "--error", "--error-group", "--name", "--state"}) {
        if (arguments.has(name) && arguments.raw(name).isEmpty()) {
            co_return fail(ErrorKind::BadInput, tr("%1 is empty.").arg(name),
                           tr("For every job, use --all."));
        }
    }
    JobFilter filter{.text = arguments.raw("--text"),
                     .error = arguments.raw("--error"),
                     .name = arguments.raw("--name"),
                     .state = arguments.text("--state")};
    if (arguments.has("--error-group")) {
        filter.errorKey = ErrorPattern(arguments.raw("--error-group")).key();
    }
    filter.from = co_await arguments.parsed("--from", parseMoment);
    filter.to = co_await arguments.parsed("--to", parseRangeEnd);
    co_return filter;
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
    return jobProducerCommands() + jobClaimCommands() + jobSearchCommands() + jobActionCommands() +
           jobChangeCommands() + jobReportCommands() +
           QList<CliCommand>{jobStatusCommand(), jobWorkCommand()};
}

} // namespace scoreline::app
