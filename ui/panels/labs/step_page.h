#pragma once

#include "models/workspace/lab_guide.h"

#include <QWidget>

class QLabel;
class QPlainTextEdit;
class QPushButton;
class QScrollArea;
class QVBoxLayout;

namespace scoreline::panels {

class LabText;
class QuestionBox;

/// One step of the running lab, with its buttons.
class StepPage : public QWidget {
    Q_OBJECT

public:
    explicit StepPage(workspace::LabGuide& guide);

signals:
    void consoleWanted(const QString& lines);

private:
    void connectButtons();
    void showStep();
    void showState();
    void showButtons();
    void showVerdict();
    void showNextHint();
    /// Scrolls to `part` once the page has been laid out again.
    void reveal(QWidget* part);

    workspace::LabGuide& m_guide;
    QScrollArea* m_scroll;
    QVBoxLayout* m_column;
    QLabel* m_stepNumber;
    LabText* m_title;
    LabText* m_text;
    QuestionBox* m_question;
    QPlainTextEdit* m_editor;
    LabText* m_commands;
    LabText* m_hints;
    LabText* m_verdict;
    QPushButton* m_hint;
    QPushButton* m_openConsole;
    QPushButton* m_reset;
    QPushButton* m_back;
    QPushButton* m_run;
    QPushButton* m_check;
    QPushButton* m_next;
    qsizetype m_hintsShown = 0;
    bool m_restoresFocus = false;
};

} // namespace scoreline::panels
