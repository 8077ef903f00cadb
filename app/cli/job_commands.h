#pragma once

#include "app/cli/cli_command.h"
#include "models/health/overview/database_reading.h"
#include "models/queues/jobs/transition.h"
#include "models/queues/search/job_filter.h"

// Shared by the `job` commands.

namespace scoreline::app {

Parameter jobIdParameter();
Parameter leaseParameter();
Parameter optionalQueueParameter();
QList<Parameter> jobFilterParameters();

Task<queues::JobFilter> jobFilterFrom(Arguments arguments);
/// Connects. The queue that KEY names, or else all queues.
Task<health::FoundQueues> openQueues(Invocation& call);
/// Retries or promotes the job ID with the scripts of Scoreline's own queues.
Task<Outcome> changeOwnJob(Invocation& call, KeyFacts queue, queues::JobAction action);
Task<Outcome> undoJobChange(Invocation& call, UndoJournal& journal, RecordedChange change);

/// From --in or --at. nullopt if neither is given.
Task<std::optional<queues::DueTime>> dueTimeFrom(Arguments arguments);

QList<CliCommand> jobProducerCommands();
QList<CliCommand> jobClaimCommands();
QList<CliCommand> jobChangeCommands();
QList<CliCommand> jobSearchCommands();
QList<CliCommand> jobReportCommands();
QList<CliCommand> jobActionCommands();
CliCommand jobStatusCommand();
CliCommand jobWorkCommand();

} // namespace scoreline::app
