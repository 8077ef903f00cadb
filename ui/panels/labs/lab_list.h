#pragma once

#include "models/workspace/lab_guide.h"
#include "ui/kit/widgets/banner.h"

namespace scoreline::panels {

class LabText;

/// The built-in labs with the student's progress, and a button to open a lab file.
class LabList : public QScrollArea {
    Q_OBJECT

public:
    explicit LabList(workspace::LabGuide& guide);

private:
    void showState();

    workspace::LabGuide& m_guide;
    LabText* m_status;
    QWidget* m_removeLeftovers;
    /// For each built-in lab.
    QList<QLabel*> m_progressLabels;
};

/// Explains what a lab is about to do, and asks the student to confirm.
class StartPage : public QScrollArea {
    Q_OBJECT

public:
    explicit StartPage(workspace::LabGuide& guide);

private:
    void showState();

    workspace::LabGuide& m_guide;
    LabText* m_text;
    LabText* m_keys;
    LabText* m_state;
    QWidget* m_start;
    QWidget* m_replace;
};

} // namespace scoreline::panels
