#include "ui/panels/labs/step_page.h"

#include "models/training/labs/lab_operation.h"
#include "ui/kit/theme/theme.h"
#include "ui/kit/widgets/controls.h"
#include "ui/panels/labs/lab_text.h"
#include "ui/panels/labs/question_box.h"

#include <QPlainTextEdit>
#include <QScrollBar>
#include <QStyle>
#include <QVBoxLayout>

namespace scoreline::panels {

using namespace training;
using namespace workspace;

namespace {

constexpr int editorHeight = 250;

void setPrimary(QPushButton* control, bool isPrimary)
{
    const QString look = isPrimary ? "primary" : "";
    if (control->property("look") != look) {
        control->setProperty("look", look);
        control->style()->unpolish(control);
        control->style()->polish(control);
    }
}

QStringList plannedLines(const LabStep& step)
{
    QStringList lines;
    for (const LabAction& action : step.actions) {
        lines += describeAction(action);
    }
    return lines;
}

} // namespace

StepPage::StepPage(LabGuide& guide)
    : m_guide(guide), m_scroll(new QScrollArea), m_column(new QVBoxLayout),
      m_stepNumber(plainLabel({}, "muted")), m_title(new LabText("labStepTitle", LabText::Kind::Heading)),
      m_text(new LabText("labText", LabText::Kind::Prose)), m_question(new QuestionBox),
      m_editor(new QPlainTextEdit), m_commands(new LabText("labCommands", LabText::Kind::Commands, "code")),
      m_hints(new LabText("labHints", LabText::Kind::Prose, "note")),
      m_verdict(new LabText("labVerdict", LabText::Kind::Prose, "note")),
      m_hint(button("labHint", {}, "link")),
      m_openConsole(button("labByHand", tr("Open in console"), "link")),
      m_reset(button("labReset", tr("Restart lab"), "link")), m_back(button("labBack", tr("Back"))),
      m_run(button("labRun", {})), m_check(button("labCheck", tr("Check"))), m_next(button("labNext", {}))
{
    m_stepNumber->setObjectName("labPlace");
    setNames(m_editor, "labScript", tr("Your Lua script"));
    m_editor->setFont(themeFont(Font::Code));
    m_editor->setTabChangesFocus(true);
    m_editor->setFixedHeight(editorHeight);
    m_reset->setToolTip(tr("Remove the lab's keys, and start at the first step"));
    m_back->setToolTip(tr("Put the keys back as they were before the previous step"));
    m_openConsole->setToolTip(tr("Open the console with these commands. Press Check afterwards"));

    for (QWidget* part : std::initializer_list<QWidget*>{m_title, m_text, m_editor, m_commands, m_question,
                                                         m_hints, m_verdict}) {
        m_column->addWidget(part);
    }
    m_column->addStretch(1);
    m_column->setContentsMargins(14, 2, 14, 8);
    m_column->setSpacing(10);
    QFrame* content = surface("panel");
    content->setLayout(m_column);
    m_scroll->setAccessibleName(tr("This step"));
    setFocusProxy(m_scroll);
    m_scroll->setWidget(content);
    m_scroll->setWidgetResizable(true);
    m_scroll->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);

    QHBoxLayout* top = row({m_stepNumber, nullptr, m_reset}, 8, {14, 0, 10, 0});
    QHBoxLayout* help = row({m_hint, m_openConsole, nullptr}, 8, {10, 0, 10, 0});
    QHBoxLayout* moves = row({m_back, nullptr, m_run, m_check, m_next}, 6, {14, 0, 14, 10});
    setLayout(column({top, {m_scroll, 1}, help, moves}, 4));

    connectButtons();
    connect(&guide, &LabGuide::stepEntered, this, &StepPage::showStep);
    connect(&guide, &LabGuide::changed, this, &StepPage::showState);
}

void StepPage::connectButtons()
{
    connect(m_run, &QPushButton::clicked, this, [this] { m_guide.run(m_question->answer()); });
    connect(m_check, &QPushButton::clicked, this, [this] { m_guide.check(m_question->answer()); });
    connect(m_next, &QPushButton::clicked, this, [this] { m_guide.next(); });
    connect(m_back, &QPushButton::clicked, this, [this] { m_guide.goTo(m_guide.stepIndex() - 1); });
    connect(m_reset, &QPushButton::clicked, this, [this] { m_guide.goTo(0); });
    connect(m_hint, &QPushButton::clicked, this, &StepPage::showNextHint);
    connect(m_openConsole, &QPushButton::clicked, this,
            [this] { emit consoleWanted(m_guide.consoleCommands()); });
    connect(m_editor, &QPlainTextEdit::textChanged, this,
            [this] { m_guide.setScript(m_editor->toPlainText()); });
    connect(m_question, &QuestionBox::answered, this, [this] {
        if (!m_guide.step().question->isPrediction && m_guide.activity().isEmpty()) {
            m_guide.check(m_question->answer());
        }
    });
}

void StepPage::showStep()
{
    const LabStep& step = m_guide.step();
    m_stepNumber->setText(tr("Step %1 of %2").arg(m_guide.stepIndex() + 1).arg(m_guide.lab().steps.size()));
    m_title->setParagraphs({step.title});
    m_text->setParagraphs(step.paragraphs);
    m_question->ask(step.question);
    m_editor->setVisible(step.script.has_value());
    // In a script step, the verdict goes directly below the editor.
    m_column->removeWidget(m_commands);
    m_column->insertWidget(m_column->indexOf(step.script ? static_cast<QWidget*>(m_verdict) : m_editor) + 1,
                           m_commands);
    if (step.script) {
        const QSignalBlocker quiet(m_editor);
        m_editor->setPlainText(m_guide.script());
    }
    m_hintsShown = 0;
    m_hints->setParagraphs({});
    m_run->setVisible(!step.actions.isEmpty());
    disconnect(m_scroll->verticalScrollBar(), &QScrollBar::rangeChanged, this, nullptr);
    m_scroll->verticalScrollBar()->setValue(0);
    if (!m_next->hasFocus()) {
        m_scroll->setFocus();
    }
}

void StepPage::showState()
{
    if (m_guide.stage() != LabGuide::Stage::Stepping) {
        return;
    }
    const LabStep& step = m_guide.step();
    // The planned commands are replaced by their output.
    m_commands->setParagraphs(m_guide.transcript().isEmpty() ? plannedLines(step) : m_guide.transcript());
    m_question->setEnabled(!step.question || !step.question->isPrediction ||
                           !(m_guide.hasRun() || m_guide.canAdvance()));
    m_hint->setVisible(m_hintsShown < step.hints.size() + (step.script ? 1 : 0));
    m_hint->setText(m_hintsShown < step.hints.size() ? tr("Hint") : tr("Show the solution"));
    m_openConsole->setVisible(!m_guide.consoleCommands().isEmpty());
    showButtons();
    showVerdict();
}

void StepPage::showButtons()
{
    const LabStep& step = m_guide.step();
    const bool isIdle = m_guide.activity().isEmpty();
    const bool canAdvance = isIdle && m_guide.canAdvance();
    // Disabling a focused button moves the focus to the next one, which may be Back or Reset.
    if (m_run->hasFocus() || m_check->hasFocus() || m_next->hasFocus()) {
        m_restoresFocus = true;
        m_scroll->setFocus();
    }
    m_back->setEnabled(m_guide.stepIndex() > 0);
    m_run->setText(m_guide.hasRun() ? tr("Run again") : tr("Run"));
    m_run->setEnabled(isIdle);
    m_check->setEnabled(isIdle);
    m_check->setVisible(!step.script);
    m_next->setText(m_guide.stepIndex() + 1 < m_guide.lab().steps.size() ? tr("Next") : tr("Finish"));
    m_next->setEnabled(canAdvance);
    setPrimary(m_run, !canAdvance && (!m_guide.hasRun() || step.script));
    setPrimary(m_next, canAdvance);
    if (isIdle && std::exchange(m_restoresFocus, false) && m_scroll->hasFocus()) {
        QPushButton* untilPassed = m_run->isVisible() ? m_run : m_check;
        (canAdvance ? m_next : untilPassed)->setFocus();
    }
}

void StepPage::showVerdict()
{
    const std::optional<LabVerdict>& verdict = m_guide.verdict();
    QStringList lines;
    Tone tone = Tone::Neutral;
    if (!m_guide.activity().isEmpty()) {
        lines = {m_guide.activity()};
    } else if (m_guide.problem()) {
        lines = {m_guide.problem()->message()};
        tone = Tone::Danger;
    } else if (verdict && verdict->isPassed()) {
        lines = {tr("✓ Passed. %1").arg(verdict->remark).trimmed()};
        tone = Tone::Good;
    } else if (verdict && verdict->differences.isEmpty()) {
        lines = {tr("Now answer the question.")};
    } else if (verdict) {
        lines = QStringList{tr("Not passed yet.")} + verdict->differences;
        const LabStep& step = m_guide.step();
        if (!m_guide.hasRun() && !step.actions.isEmpty() && !step.checks.isEmpty()) {
            lines.append(tr("Press Run to reset the keys and have the step done for you."));
        }
        tone = Tone::Warning;
    }
    setTone(m_verdict, tone);
    m_verdict->setParagraphs(lines);
    if (!lines.isEmpty() && (m_guide.hasRun() || verdict || m_guide.problem())) {
        reveal(m_verdict);
    }
}

void StepPage::showNextHint()
{
    const LabStep& step = m_guide.step();
    if (++m_hintsShown > step.hints.size()) {
        // Inserted as an edit, so that Ctrl+Z restores the student's own script.
        m_editor->selectAll();
        m_editor->insertPlainText(step.script->solution);
    }
    m_hints->setParagraphs(step.hints.mid(0, m_hintsShown));
    showState();
    reveal(m_hintsShown > step.hints.size() ? static_cast<QWidget*>(m_editor) : m_hints);
}

void StepPage::reveal(QWidget* part)
{
    const auto scrollThere = [this, part] {
        if (part->isVisible()) {
            m_scroll->ensureVisible(0, part->geometry().bottom(), 0, 8);
            m_scroll->ensureVisible(0, part->geometry().top(), 0, 8);
        }
    };
    // The page needs several layout passes to settle, because its scroll bar makes the text rewrap.
    const QScrollBar* bar = m_scroll->verticalScrollBar();
    disconnect(bar, &QScrollBar::rangeChanged, this, nullptr);
    connect(bar, &QScrollBar::rangeChanged, this, scrollThere, Qt::QueuedConnection);
    QTimer::singleShot(30, this, scrollThere);
}

} // namespace scoreline::panels
