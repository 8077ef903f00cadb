#pragma once

#include "models/queues/workers/worker.h"

namespace scoreline::queues {

/// A program that is run once per job, without a shell, with the payload on its standard input.
struct JobProgram {
    /// Resolves the program on PATH up front, so that no job is claimed for a mistyped name.
    static Result<JobProgram> find(const QStringList& words);

    /// Exit status 0 is success. On a stop request, the handler sends SIGTERM to the program's process group,
    /// and SIGKILL 2 s later. The job then counts as not done, whatever the exit status.
    [[nodiscard]] JobHandler handlerFor(const QByteArray& queue) const;

    QString path;
    QStringList arguments;
    /// Receives the program's standard error. Its last line, passwords masked, becomes the job's error.
    std::function<void(const QByteArray&)> onErrorOutput;
    /// Sends the program's standard output to `onErrorOutput` too, instead of to our own standard output.
    bool divertsOutput = false;
};

} // namespace scoreline::queues
