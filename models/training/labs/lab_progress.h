#pragma once

#include "models/base/async/task.h"
#include "models/training/labs/lab.h"

#include <QMap>

namespace scoreline::training {

struct LabMark {
    /// From 0.
    qsizetype step = 0;
    bool isFinished = false;
    /// What the student has written in the editor.
    QString script;
};

/// Keys that a lab has taken on the user's own server. It outlasts the lab only after a crash.
struct LabLoan {
    bool operator==(const LabLoan&) const = default;

    QString server;
    Words keys;
};

struct LabProgress {
    /// By Lab::id().
    QMap<QString, LabMark> marks;
    QList<LabLoan> loans;
};

QString labProgressPath();
// Both work on another thread.
Task<LabProgress> loadLabProgress();
/// Reads the file again first, and never replaces one that it cannot read. `change` must capture by value.
Task<LabProgress> updateLabProgress(std::function<void(LabProgress&)> change);

} // namespace scoreline::training
