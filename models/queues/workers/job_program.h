#pragma once

#include "models/queues/workers/worker.h"

namespace scoreline::queues {

/// A program that is run once for each job, without a shell, with the payload on its input.
struct JobProgram {
    /// Looks the program up on PATH, so that a mistyped name claims no job.
    static Result<JobProgram> find(const QStringList& words);

    /// Exit status 0 is success. Asked to stop, it sends SIGTERM to the program's group, and SIGKILL 2 s
    /// later. The job then counts as not done, whatever the status.
    [[nodiscard]] JobHandler handlerFor(const QByteArray& queue) const;

    QString path;
    QStringList arguments;
    /// Gets what the program writes to its standard error, whose last line also becomes the job's error,
    /// with passwords masked.
    std::function<void(const QByteArray&)> onErrorOutput;
    /// The program's standard output goes there too, and not to this program's own.
    bool divertsOutput = false;
};

} // namespace scoreline::queues
