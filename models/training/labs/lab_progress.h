#pragma once

#include "models/base/async/task.h"
#include "models/base/store/json_fields.h"
#include "models/training/labs/lab.h"

#include <QMap>

namespace scoreline::training {

/// How one step went.
struct StepRecord {
    QString title;
    bool isPassed = false;
    /// Recognised mistakes, wrong answers and predictions, and failed tests, until the step first passed.
    qint64 wrongTries = 0;
    qint64 hints = 0;
    bool sawSolution = false;
};

struct LabState {
    /// The current step, or the first that is still to do if that one has passed.
    [[nodiscard]] qsizetype openStep() const;
    /// Zero-based.
    qsizetype step = 0;
    bool isFinished = false;
    /// What the student has written in the editor.
    QString script;
    /// The command line of the student's own program.
    QString program;
    QString title;
    QList<StepRecord> steps;
};

/// By Lab::id().
using LabStates = QMap<QString, LabState>;

/// The key patterns that a lab is using on the user's own server. It outlasts the lab only after a crash.
struct LabKeyReservation {
    bool operator==(const LabKeyReservation&) const = default;

    QString server;
    ByteStrings keys;
};

struct LabProgress {
    /// Keeps what belongs to the computer, and not to the student.
    void forgetStudent() { *this = {.reservations = reservations, .labFolder = labFolder}; }

    LabStates labStates;
    QList<LabKeyReservation> reservations;
    /// The name in the last export.
    QString student;
    /// Where the instructor's own labs are.
    QString labFolder;
};

LabStates readLabStates(JsonFields labs);
QJsonObject labStatesJson(const LabStates& states);

QString labProgressPath();
// Both run on a background thread.
Task<LabProgress> loadLabProgress();
/// Rereads the file first, and never overwrites one that it cannot read. `change` must capture by value.
Task<LabProgress> updateLabProgress(const std::function<void(LabProgress&)>& change);

} // namespace scoreline::training
