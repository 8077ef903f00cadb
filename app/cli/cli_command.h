#pragma once

#include "app/options/command_line.h"
#include "app/options/exit_status.h"
#include "models/base/async/batch_work.h"
#include "models/keys/edits/undo_journal.h"
#include "models/keys/facts/safety.h"

#include <QJsonObject>

namespace scoreline::app {

struct Outcome {
    /// Sets `status` and `problem` if the operation did not finish.
    void applyEnding(const BatchOutcome& ending);

    QJsonObject json;
    /// Human-readable output. Text from the server must have gone through displayText().
    QString text;
    ExitStatus status = ExitStatus::Done;
    /// Why the operation stopped partway. It is reported together with the counts.
    std::optional<Error> problem;
    /// Standard output carries a file's content, so nothing else may go there, not even JSON.
    bool outputIsData = false;
};

/// One run of one command.
struct Invocation {
    [[nodiscard]] Force force() const { return arguments.has("--force") ? Force::Yes : Force::No; }
    [[nodiscard]] bool wantsJson() const { return arguments.has("--json"); }

    /// Connects, and sets the clock. Call it after the command's own arguments have been checked.
    Task<Done> connect();
    /// Connects, and describes the key that the KEY argument names.
    Task<KeyFacts> openKey();
    /// The same for the queue that KEY belongs to, whatever its type.
    Task<KeyFacts> openQueue();

    [[nodiscard]] UndoJournal openJournal() const;
    /// Journals a bulk write that `undo` cannot reverse. A journal error only prints a warning.
    Task<Done> logWithoutUndo(QByteArray key, QString summary);

    Session& session;
    Arguments arguments;
    /// False if the user named no server, so that the session has the default address.
    bool isServerNamed = false;
};

struct CliCommand {
    Syntax syntax;
    Task<Outcome> (*run)(Invocation&);
};

QJsonObject changeJson(const ChangeCounts& counts, std::optional<qint64> undoId, bool applied);

Parameter keyParameter();
Parameter queueParameter();
Parameter limiterKeyParameter();
Parameter groupParameter();
Parameter fromParameter();
Parameter toParameter();
Parameter applyParameter();

QList<CliCommand> browseCommands();
QList<CliCommand> editCommands();
QList<CliCommand> windowCommands();
QList<CliCommand> jobCommands();
QList<CliCommand> sweepCommands();
QList<CliCommand> reconcileCommands();
QList<CliCommand> migrationCommands();
QList<CliCommand> historyCommands();
QList<CliCommand> traceCommands();
QList<CliCommand> overviewCommands();
QList<CliCommand> doctorCommands();
QList<CliCommand> capacityCommands();
QList<CliCommand> exportCommands();
QList<CliCommand> eventCommands();
QList<CliCommand> labCommands();

} // namespace scoreline::app
