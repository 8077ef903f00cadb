#pragma once

#include "models/queues/workers/worker.h"
#include "models/server/programs/program.h"

namespace scoreline::queues {

/// Runs the program once for each job, with the payload on its standard input. Exit status 0 is success.
/// Otherwise the last line of its standard error becomes the job's error.
JobHandler jobHandlerFor(const Program& program, const QByteArray& queue);

} // namespace scoreline::queues
