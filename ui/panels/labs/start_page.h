#pragma once

#include "models/workspace/lab_guide.h"

#include <QScrollArea>

class QPushButton;

namespace scoreline::panels {

class LabText;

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
    QPushButton* m_start;
    QPushButton* m_replace;
};

} // namespace scoreline::panels
