#include "ui/panels/labs/question_box.h"

#include "ui/kit/widgets/controls.h"
#include "ui/panels/labs/lab_text.h"

#include <QButtonGroup>
#include <QVBoxLayout>

namespace scoreline::panels {

using namespace training;

QuestionBox::QuestionBox()
    : m_layout(column({}, 5)), m_text(new LabText("labQuestion", LabText::Kind::Prose)),
      m_typed(lineEdit("labAnswer", tr("Your answer"))), m_buttons(new QButtonGroup(this))
{
    setLayout(m_layout);
    addItems(*m_layout, {m_text, m_typed});
    connect(m_typed, &QLineEdit::returnPressed, this, [this] { emit answered(m_typed->text()); });
    connect(m_buttons, &QButtonGroup::idClicked, this,
            [this](int id) { emit answered(m_choices.value(id)); });
}

void QuestionBox::ask(const std::optional<LabQuestion>& question, bool takesReplies)
{
    qDeleteAll(m_buttons->buttons());
    m_typed->clear();
    m_choices = question ? question->choices : QStringList();
    setVisible(question.has_value());
    if (!question) {
        return;
    }
    m_text->setParagraphs(
        {question->isPrediction ? tr("**Predict:** %1").arg(question->text) : question->text});
    m_typed->setPlaceholderText(takesReplies ? tr("Ask Redis in the console, or answer here")
                                             : tr("Type your answer, and press Enter"));
    m_typed->setVisible(m_choices.isEmpty());
    for (int index = 0; index < m_choices.size(); ++index) {
        QPushButton* choice =
            button(QStringLiteral("labChoice%1").arg(index + 1), withoutMnemonic(m_choices[index]), "choice");
        choice->setCheckable(true);
        choice->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
        choice->setToolTip(plainToolTip(m_choices[index]));
        m_buttons->addButton(choice, index);
        m_layout->addWidget(choice);
    }
}

void QuestionBox::showAnswer(const QString& text)
{
    m_typed->setText(text);
}

} // namespace scoreline::panels
