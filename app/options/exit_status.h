#pragma once

#include "models/base/error.h"

namespace scoreline::app {

/// Scripts depend on these numbers.
enum class ExitStatus {
    Done = 0,
    AnswerIsNo = 1,
    BadInput = 2,
    Refused = 3,
    NoConnection = 4,
    OutcomeUnknown = 5,
    StoppedPartway = 6,
};

ExitStatus exitStatusOf(const Error& error);
/// For an error that ends batch work after it has changed something.
ExitStatus exitStatusPartway(const Error& error);
/// The error's `kind` in JSON.
QString kindName(const Error& error);
/// Writes to standard output at once. The first failure is reported on standard error.
void printOutput(const QByteArray& bytes);
/// Whether anything that was meant for standard output did not get there.
bool isOutputIncomplete();
/// The final exit status: output that could not be written is an error.
int finalStatus(ExitStatus status);
/// Writes "PROGRAM: TEXT" to standard error.
void printProblem(const QString& text);

} // namespace scoreline::app
