#pragma once

#include "models/workspace/lab_guide.h"
#include "ui/kit/widgets/chip.h"

namespace scoreline::panels {

/// The menu for a class: handing in progress, the instructor's own labs, the class's table, and the reset.
class ClassMenu : public Chip {
    Q_OBJECT

public:
    explicit ClassMenu(workspace::LabGuide& guide);

signals:
    /// Says what has been done.
    void succeeded(const QString& text);
    /// The student's progress is gone.
    void wasReset();

private:
    void fill(QMenu& menu);
    void exportProgress();
    void askToReset();

    workspace::LabGuide& m_guide;
    TaskSlot m_working;
};

} // namespace scoreline::panels
