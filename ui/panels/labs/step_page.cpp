#include "ui/panels/labs/step_page.h"

#include "models/training/labs/lab_operation.h"
#include "ui/kit/widgets/flow_layout.h"
#include "ui/kit/widgets/form_dialog.h"
#include "ui/panels/labs/lab_text.h"
#include "ui/panels/labs/program_box.h"
#include "ui/panels/labs/question_box.h"
#include "ui/panels/labs/step_marks.h"
#include "ui/panels/labs/verdict_text.h"

#include <QScrollBar>
#include <QStyle>
#include <QTimer>

namespace scoreline::panels {

using namespace training;
using namespace workspace;

namespace {

void setPrimary(QPushButton* control, bool isPrimary)
{
    const QString look = isPrimary ? "primary" : "";
    if (control->property("look") != look) {
        control->setProperty("look", look);
        control->style()->unpolish(control);
        control->style()->polish(control);
    }
}

QStringList actionLines(const LabStep& step)
{
    QStringList lines;
    for (const LabAction& action : step.actions) {
        lines += describeAction(action);
    }
    return lines;
}

/// A script's and a program's solutions are shown where there is more room.
QStringList solutionLines(const LabStep& step)
{
    QStringList lines = step.isForStudent ? actionLines(step) : QStringList();
    if (step.question && !step.question->isPrediction && !step.question->answer.isEmpty()) {
        lines.append(tr("# The answer: %1").arg(step.question->answer));
    }
    return lines;
}

} // namespace

StepPage::StepPage(LabGuide& guide)
    : m_guide(guide), m_stepper(guide.stepper()), m_scroll(new QScrollArea), m_place(plainLabel({}, "muted")),
      m_marks(new StepMarks), m_title(new LabText("labStepTitle", LabText::Kind::Heading)),
      m_text(new LabText("labText", LabText::Kind::Prose)),
      m_plan(new LabText("labPlan", LabText::Kind::Commands, "code")), m_program(new ProgramBox(m_stepper)),
      m_question(new QuestionBox), m_verdict(new LabText("labVerdict", LabText::Kind::Prose, "note")),
      m_hints(new LabText("labHints", LabText::Kind::Prose, "note")),
      m_solution(new LabText("labSolution", LabText::Kind::Commands, "code")),
      m_hint(button("labHint", {}, "link")),
      m_showSolution(button("labShowSolution", tr("Show the solution"), "link")),
      m_toConsole(button("labToConsole", tr("Copy to the console"), "link")),
      m_restartStep(button("labRestartStep", tr("Restart step"), "link")),
      m_restartLab(button("labReset", tr("Restart lab"), "link")), m_back(button("labBack", tr("Back"))),
      m_run(button("labRun", {})), m_next(button("labNext", {}))
{
    m_place->setObjectName("labPlace");
    m_restartLab->setToolTip(tr("Remove the lab's keys, and start at the first step"));
    m_restartStep->setToolTip(tr("Put the keys back as they were when this step began"));
    m_back->setToolTip(tr("Put the keys back as they were before the previous step"));

    addItems(*fillWithColumn(*m_scroll),
             {m_title, m_text, m_plan, m_program, m_question, m_verdict, m_hints, m_solution,
              new FlowLayout({m_hint, m_showSolution, m_toConsole, m_restartStep}), nullptr});
    m_scroll->setAccessibleName(tr("This step"));
    setFocusProxy(m_scroll);
    setLayout(column({row({m_place, nullptr, m_restartLab}, 8, {14, 0, 10, 0}),
                      row({m_marks}, 0, {14, 2, 14, 4}),
                      {m_scroll, 1},
                      row({m_back, nullptr, m_run, m_next}, 6, {14, 0, 14, 10})},
                     4));

    connectButtons();
    connect(&m_stepper, &LabStepper::stepEntered, this, &StepPage::showStep);
    connect(&m_stepper, &LabStepper::changed, this, &StepPage::showState);
}

void StepPage::connectButtons()
{
    connect(m_run, &QPushButton::clicked, &m_stepper, &LabStepper::run);
    connect(m_next, &QPushButton::clicked, &m_stepper, &LabStepper::next);
    connect(m_back, &QPushButton::clicked, this, [this] { m_stepper.goTo(m_stepper.index() - 1); });
    connect(m_restartLab, &QPushButton::clicked, this, [this] { m_stepper.goTo(0); });
    connect(m_restartStep, &QPushButton::clicked, this, [this] { m_stepper.goTo(m_stepper.index()); });
    connect(m_hint, &QPushButton::clicked, this, [this] {
        m_stepper.showHint();
        reveal(m_hints);
    });
    connect(m_showSolution, &QPushButton::clicked, this, &StepPage::showSolution);
    connect(m_toConsole, &QPushButton::clicked, this,
            [this] { emit consoleWanted(m_stepper.consoleCommands()); });
    connect(m_question, &QuestionBox::answered, &m_stepper, &LabStepper::answer);
}

void StepPage::showStep()
{
    const LabStep& step = m_stepper.step();
    const QString lab = m_guide.course().placeOf(m_stepper.lab());
    m_place->setText((lab.isEmpty() ? lab : lab + " · ") +
                     tr("Step %1 of %2").arg(m_stepper.index() + 1).arg(m_stepper.lab().steps.size()));
    m_title->setParagraphs({step.title});
    m_text->setParagraphs(step.paragraphs);
    m_plan->setParagraphs(step.isForStudent || step.testsOwnCode() ? QStringList() : actionLines(step));
    m_question->ask(step.question, step.takesReplyAsAnswer());
    disconnect(m_scroll->verticalScrollBar(), &QScrollBar::rangeChanged, this, nullptr);
    m_scroll->verticalScrollBar()->setValue(0);
    m_restoresFocus = false;
    step.program ? m_program->setFocus() : m_scroll->setFocus();
}

void StepPage::showState()
{
    if (!m_stepper.isActive()) {
        return;
    }
    const LabStep& step = m_stepper.step();
    const bool isPrediction = step.question && step.question->isPrediction;
    m_marks->setSteps(mapped(m_stepper.state().steps, &StepRecord::isPassed), m_stepper.index());
    if (m_stepper.isPassed() && !m_stepper.verdict()->answerFromReply.isEmpty()) {
        m_question->showAnswer(m_stepper.verdict()->answerFromReply);
    }
    // Before anything that has the focus is disabled, which would move it to Back or the like.
    if (m_run->hasFocus() || m_next->hasFocus() || m_question->isAncestorOf(window()->focusWidget())) {
        m_restoresFocus = m_restoresFocus || !m_stepper.activity().isEmpty() || m_stepper.isPassed();
    }
    if (m_restoresFocus && isAncestorOf(window()->focusWidget())) {
        m_scroll->setFocus();
    }
    m_question->setEnabled(m_stepper.activity().isEmpty() && !m_stepper.isPassed() &&
                           !(isPrediction && m_stepper.hasRun()));
    showHelp();
    showButtons();
    const VerdictNote note = verdictNoteOf(m_stepper);
    setTone(m_verdict, note.tone);
    if (m_verdict->setParagraphs(note.paragraphs) &&
        (m_stepper.hasRun() || m_stepper.verdict() || m_stepper.problem())) {
        reveal(m_verdict);
    }
}

void StepPage::showHelp()
{
    const LabStep& step = m_stepper.step();
    const bool isOpen = !m_stepper.isPassed();
    const bool showsSolution = isOpen && m_stepper.showsSolution();
    m_hints->setParagraphs(isOpen ? step.hints.mid(0, m_stepper.hintsShown()) : QStringList());
    m_solution->setParagraphs(showsSolution ? solutionLines(step) : QStringList());
    m_hint->setVisible(isOpen && m_stepper.hintsShown() < step.hints.size());
    m_hint->setText(m_stepper.hintsShown() == 0 ? tr("Hint") : tr("Another hint"));
    m_showSolution->setVisible(step.testsOwnCode() ||
                               (isOpen && !showsSolution && !solutionLines(step).isEmpty()));
    m_toConsole->setVisible(isOpen && (showsSolution || !step.isForStudent) &&
                            !m_stepper.consoleCommands().isEmpty());
    m_restartStep->setVisible(
        isOpen && !step.testsOwnCode() &&
        (m_stepper.problem() || (m_stepper.verdict() && !m_stepper.verdict()->differences.isEmpty() &&
                                 !m_stepper.verdict()->mustRestart)));
}

void StepPage::showButtons()
{
    const LabStep& step = m_stepper.step();
    const bool isIdle = m_stepper.activity().isEmpty();
    const bool startsByPrediction = step.question && step.question->isPrediction && !m_stepper.hasRun();
    const bool offersToDoIt =
        m_stepper.showsSolution() && !m_stepper.isPassed() && m_stepper.consoleCommands().isEmpty();
    m_run->setVisible(!step.actions.isEmpty() && (step.isForStudent ? offersToDoIt : !startsByPrediction));
    if (step.isForStudent || step.testsOwnCode()) {
        m_run->setText(step.isForStudent ? tr("Do it for me") : tr("Test"));
    } else {
        m_run->setText(m_stepper.hasRun() ? tr("Run again") : tr("Run"));
    }
    m_run->setEnabled(isIdle);
    m_back->setEnabled(m_stepper.index() > 0);
    const bool isDone = m_stepper.state().steps.value(m_stepper.index()).isPassed;
    const QString onward = m_stepper.index() + 1 < m_stepper.lab().steps.size() ? tr("Next") : tr("Finish");
    m_next->setText(m_stepper.canAdvance() && !isDone ? tr("Skip") : onward);
    m_next->setEnabled(m_stepper.canAdvance());
    setPrimary(m_run, !step.isForStudent && !m_stepper.isPassed());
    setPrimary(m_next, m_stepper.isPassed());
    if (isIdle && std::exchange(m_restoresFocus, false) && m_scroll->hasFocus()) {
        (m_stepper.isPassed() ? m_next : m_run)->setFocus();
    }
}

void StepPage::showSolution()
{
    m_stepper.showSolution();
    if (m_stepper.step().script) {
        showSource(this, tr("The solution"), m_stepper.step().script->solution);
    } else if (m_stepper.step().program) {
        m_program->offerSolution();
    } else {
        reveal(m_solution);
    }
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
