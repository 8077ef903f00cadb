#pragma once

#include "models/base/async/task.h"

#include <QMap>

#include <stop_token>

namespace scoreline::inline server {

struct ProgramExit {
    /// "exit status 3: no such file"
    [[nodiscard]] QString text() const;

    /// nullopt if a signal killed it.
    std::optional<int> status;
    int signal = 0;
    /// The last line of its standard error, with passwords masked.
    QString lastError;
};

/// A program that the user has named. It runs without a shell, and without the server's password.
struct Program {
    /// Resolves the program on PATH up front, so that a mistyped name fails before any work starts.
    static Result<Program> find(const QStringList& words);

    QString path;
    QStringList arguments;
    /// Added to our own environment.
    QMap<QString, QString> environment;
    QByteArray input;
    std::function<void(const QByteArray&)> onErrorOutput;
    /// Without it, the program's standard output goes to our own.
    std::function<void(const QByteArray&)> onOutput;
};

/// On a stop request, sends SIGTERM to the program's process group, and SIGKILL 2 s later. The task then
/// fails as Stopped, whatever the exit status. Cancelling the task kills the program.
Task<ProgramExit> runProgram(Program program, std::stop_token stop);

} // namespace scoreline::inline server
