#pragma once

#include "models/base/async/task.h"
#include "models/base/values/time.h"
#include "models/server/redis/command.h"
#include "models/server/redis/reply.h"

#include <QObject>

namespace scoreline::inline server {

struct LoggedCommand {
    /// As it was sent, except that a password is replaced.
    Command command;
    /// A short summary of the reply.
    QString outcome;
    bool failed = false;
};

/// Commands that were sent together.
struct LoggedBatch {
    Instant sentAt;
    /// From sending the first command to reading the last reply.
    Duration took{};
    Origin origin = Origin::User;
    QList<LoggedCommand> commands;
};

/// Emits everything that a client sent, in order. It stores nothing; listeners keep what they need.
class CommandLog : public QObject {
    Q_OBJECT

public:
    /// A command without a reply is logged as unanswered.
    void record(LoggedBatch batch, const QList<Command>& commands, const QList<Reply>& replies);

signals:
    void recorded(const scoreline::LoggedBatch& batch);
};

/// A short line for display. A script is shown by its name.
QString commandSummary(const Command& command);
/// The whole command as redis-cli's prompt takes it. A script is given as EVAL with its source.
QString commandForRedisCli(const Command& command);

} // namespace scoreline::inline server
