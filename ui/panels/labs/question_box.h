#pragma once

#include "models/training/labs/lab.h"

#include <QWidget>

class QButtonGroup;
class QLineEdit;
class QVBoxLayout;

namespace scoreline::panels {

class LabText;

/// A step's question or prediction, with buttons to choose from or a field to type in.
class QuestionBox : public QWidget {
    Q_OBJECT

public:
    QuestionBox();

    /// Clears the previous answer. The box is hidden while there is no question.
    void ask(const std::optional<training::LabQuestion>& question, bool takesReplies);
    /// For an answer that came from the console.
    void showAnswer(const QString& text);

signals:
    void answered(const QString& answer);

private:
    QVBoxLayout* m_layout;
    LabText* m_text;
    QLineEdit* m_typed;
    QButtonGroup* m_buttons;
    QStringList m_choices;
};

} // namespace scoreline::panels
