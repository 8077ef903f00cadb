#pragma once

#include "models/training/labs/lab_run.h"

namespace scoreline::training {

struct LabVerdict {
    [[nodiscard]] bool isPassed() const { return differences.isEmpty() && !needsAnswer; }

    /// The failed expectations, a sentence or two each.
    QStringList differences;
    bool needsAnswer = false;
    /// How a prediction turned out, and the step's lesson. Empty unless the step passed.
    QString remark;
};

/// Never writes. `answer` is the student's answer, if the step has a question.
Task<LabVerdict> checkStep(LabRun& run, qsizetype step, QString answer);

} // namespace scoreline::training
