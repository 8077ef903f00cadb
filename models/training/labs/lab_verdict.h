#pragma once

#include "models/training/labs/lab_run.h"

namespace scoreline::training {

struct LabVerdict {
    [[nodiscard]] bool isPassed() const { return differences.isEmpty() && !needsAnswer; }

    /// What is not as the step wants it, a sentence or two each.
    QStringList differences;
    bool needsAnswer = false;
    /// How a prediction turned out, and the step's lesson. Empty unless it is passed.
    QString remark;
};

/// Only reads. `answer` is the student's, where the step has a question.
Task<LabVerdict> checkStep(LabRun& run, qsizetype step, QString answer);

} // namespace scoreline::training
