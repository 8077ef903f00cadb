#pragma once

#include "models/base/async/task.h"
#include "models/training/labs/lab.h"

#include <QMap>

namespace scoreline::training {

struct LabState {
    /// Zero-based.
    qsizetype step = 0;
    bool isFinished = false;
    /// What the student has written in the editor.
    QString script;
};

/// The key patterns that a lab is using on the user's own server. It outlasts the lab only after a crash.
struct LabKeyReservation {
    bool operator==(const LabKeyReservation&) const = default;

    QString server;
    ByteStrings keys;
};

struct LabProgress {
    /// By Lab::id().
    QMap<QString, LabState> labStates;
    QList<LabKeyReservation> reservations;
};

QString labProgressPath();
// Both run on a background thread.
Task<LabProgress> loadLabProgress();
/// Rereads the file first, and never overwrites one that it cannot read. `change` must capture by value.
Task<LabProgress> updateLabProgress(const std::function<void(LabProgress&)>& change);

} // namespace scoreline::training
