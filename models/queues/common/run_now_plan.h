#pragma once

#include "models/base/error.h"
#include "models/server/redis/command.h"

namespace scoreline::queues {

/// How to run a library's job now, the way that library would.
struct RunNowPlan {
    /// What will happen, as a sentence.
    QString effect;
    /// The writes that `call` makes, in redis-cli syntax.
    QStringList commands;
    /// Why the job still might not run: "The queue is paused."
    QStringList cautions;
    /// One script. It returns 1, or 0 without writing if the job has changed since the plan was made.
    Command call;
};

inline Error runNowIsUnsupported(const QString& queueTitle)
{
    return {ErrorKind::ServerRefused,
            tr("Scoreline does not support Run now for this queue (%1).").arg(queueTitle),
            tr("Use the library's own tools.")};
}

} // namespace scoreline::queues
