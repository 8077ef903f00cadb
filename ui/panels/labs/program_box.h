#pragma once

#include "models/workspace/lab_stepper.h"

#include <QWidget>

class QLineEdit;

namespace scoreline::panels {

/// The command line that starts a student's own program.
class ProgramBox : public QWidget {
    Q_OBJECT

public:
    explicit ProgramBox(workspace::LabStepper& stepper);

    /// Shows the lab's solution, and offers to save it as a file and name that as the program.
    void offerSolution();

private:
    workspace::LabStepper& m_stepper;
    QLineEdit* m_line;
    TaskSlot m_saving;
};

} // namespace scoreline::panels
