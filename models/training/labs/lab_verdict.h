#pragma once

#include "models/training/labs/lab_run.h"

namespace scoreline::training {

struct SentCommand {
    Command command;
    Reply reply;
};

/// What the student has done, apart from what the server shows.
struct LabAttempt {
    void forgetCommands() { *this = {.answer = answer}; }
    QString answer;
    /// The console's commands since the last verdict.
    QList<SentCommand> commands;
    /// The console has refused one of them.
    bool usedKeyOutOfScope = false;
};

/// Its texts have a lab's markup.
struct LabVerdict {
    [[nodiscard]] bool isPassed() const { return differences.isEmpty() && mistake.isEmpty() && !needsAnswer; }

    /// The failed checks, a sentence or two each.
    QStringList differences;
    /// Explains a recognised mistake or a wrong answer.
    QString mistake;
    /// The mistake has spoilt the keys, so the step has to start again.
    bool mustRestart = false;
    bool needsAnswer = false;
    /// The answer, if a reply in the console gave it.
    QString answerFromReply;
    /// The rest is empty unless the step passed.
    QString prediction;
    bool isPredictionWrong = false;
    QString lesson;
};

/// The answer in the lab's file, or else the server's. Empty if the step has no question.
Task<QString> authorsAnswer(LabRun& run, qsizetype step);

/// Never writes.
Task<LabVerdict> checkStep(LabRun& run, qsizetype step, LabAttempt student);

} // namespace scoreline::training
