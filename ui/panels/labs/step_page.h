#pragma once

#include "models/workspace/lab_guide.h"

#include <QWidget>

class QLabel;
class QPushButton;
class QScrollArea;

namespace scoreline::panels {

class LabText;
class ProgramBox;
class QuestionBox;
class StepMarks;

/// One step of a running lab: its task, its question, the verdict, and help on request.
class StepPage : public QWidget {
    Q_OBJECT

public:
    explicit StepPage(workspace::LabGuide& guide);

signals:
    /// The student wants these lines in the console, ready to run.
    void consoleWanted(const QString& lines);

private:
    void connectButtons();
    void showStep();
    void showState();
    void showHelp();
    void showButtons();
    void showSolution();
    void reveal(QWidget* part);

    workspace::LabGuide& m_guide;
    workspace::LabStepper& m_stepper;
    QScrollArea* m_scroll;
    QLabel* m_place;
    StepMarks* m_marks;
    LabText* m_title;
    LabText* m_text;
    /// What the lab will do, in a step that it performs.
    LabText* m_plan;
    ProgramBox* m_program;
    QuestionBox* m_question;
    LabText* m_verdict;
    LabText* m_hints;
    LabText* m_solution;
    QPushButton* m_hint;
    QPushButton* m_showSolution;
    QPushButton* m_toConsole;
    QPushButton* m_restartStep;
    QPushButton* m_restartLab;
    QPushButton* m_back;
    QPushButton* m_run;
    QPushButton* m_next;
    bool m_restoresFocus = false;
};

} // namespace scoreline::panels
