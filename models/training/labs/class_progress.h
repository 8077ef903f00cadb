#pragma once

#include "models/training/labs/lab_progress.h"

namespace scoreline::training {

/// Writes the student's name and how each step went. Scripts and command lines are left out.
Result<Done> exportProgress(const QString& path, const LabProgress& progress);
Result<Done> checkStudentName(const QString& name);

struct StudentProgress {
    [[nodiscard]] qsizetype finishedCount() const;
    /// "done", "step 3 of 5", or empty if the lab was not started.
    [[nodiscard]] QString placeIn(const QString& labId) const;

    /// With the file's name, if another file has the same student's name.
    QString name;
    LabStates labs;
};

struct ClassLab {
    QString id;
    QString title;
};

/// A step at which somebody stopped, went wrong or asked for help.
struct HardStep {
    QString lab;
    /// From 1.
    qsizetype number = 0;
    QString title;
    QStringList stoppedHere;
    qint64 wrongTries = 0;
    qint64 hints = 0;
    qint64 solutions = 0;
};

/// A folder of exported progress files.
struct ClassProgress {
    /// "3 students. Most stopped at …"
    [[nodiscard]] QString summary() const;
    /// A row for each student and lab. No cell starts a formula.
    [[nodiscard]] QByteArray csv() const;

    /// By name.
    QList<StudentProgress> students;
    /// Those that anybody has started, in course order.
    QList<ClassLab> labs;
    /// The hardest first.
    QList<HardStep> hardSteps;
    /// One for each file that is left out.
    QList<Error> problems;
};

Result<ClassProgress> readClassFolder(const QString& folder);

} // namespace scoreline::training
