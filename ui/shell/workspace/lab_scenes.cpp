#include "ui/shell/workspace/lab_scenes.h"

#include "models/training/labs/lab_operation.h"
#include "ui/kit/timeline/timeline_canvas.h"
#include "ui/panels/labs/script_page.h"
#include "ui/shell/workspace/bottom_panel.h"
#include "ui/shell/workspace/workspace_widget.h"
#include "ui/views/limiter_test/limiter_test_view.h"

namespace scoreline::shell {

using namespace training;
using namespace workspace;
using namespace panels;

LabScenes::LabScenes(LabPanel& panel, WorkspaceWidget* workspace, bool isGuided)
    : QObject(workspace), m_panel(panel), m_stepper(panel.guide().stepper()), m_workspace(workspace)
{
    connect(&panel, &LabPanel::widthChanged, this, &LabScenes::updateWidths);
    updateWidths();
    if (isGuided) {
        followSteps();
    }
}

void LabScenes::followSteps()
{
    ConsolePanel& console = m_workspace->console();
    console.followEveryKey();
    if (std::ranges::any_of(m_panel.guide().lab().steps,
                            [](const LabStep& step) { return step.script.has_value(); })) {
        m_script = new ScriptPage(m_stepper);
        m_workspace->bottom().addPage(tr("Script"), m_script, m_script->controls());
    }
    connect(&m_stepper, &LabStepper::stepEntered, this, &LabScenes::enterStep);
    // The timelines then fit the new members.
    connect(&m_stepper, &LabStepper::performed, this, &LabScenes::showScene);
    connect(&m_stepper, &LabStepper::keysChanged, m_workspace, &WorkspaceWidget::refresh);
    connect(&m_stepper, &LabStepper::outputAdded, this, &LabScenes::print);
    connect(&m_stepper, &LabStepper::limiterTested, this,
            [this](const limiters::TestReport& report, bool hasEnded) {
                if (auto* view = qobject_cast<views::LimiterTestView*>(m_workspace->currentView())) {
                    view->showLabsTest(report, hasEnded);
                }
            });
    connect(&console.console(), &Console::answered, &m_stepper, &LabStepper::noteReply);
    connect(&console.console(), &Console::refusedAsOutOfScope, &m_stepper, &LabStepper::noteKeyOutOfScope);
    connect(&console.console(), &Console::finished, &m_stepper, &LabStepper::judgeCommands);
    connect(&console, &ConsolePanel::keyWanted, this, &LabScenes::followKey);
    connect(&m_panel, &LabPanel::consoleWanted, this, [this](const QString& lines) {
        m_workspace->showConsole();
        m_workspace->console().setInput(lines);
    });
    connect(m_workspace, &WorkspaceWidget::keyShown, this, &LabScenes::applySceneRange);
}

void LabScenes::enterStep()
{
    const LabStep& step = m_stepper.step();
    ConsolePanel& console = m_workspace->console();
    console.console().assistant().offerKeys(keysNamedIn(step));
    console.print(Console::LineKind::Note, tr("# Step %1: %2").arg(m_stepper.index() + 1).arg(step.title));
    showScene();
    BottomPanel& bottom = m_workspace->bottom();
    if (step.scene.listensForExpiry) {
        m_workspace->showExpiryEvents(*step.scene.listensForExpiry);
    }
    if (step.script) {
        bottom.switchToPage(m_script);
        m_script->setFocus();
    } else if (step.isForStudent && !step.actions.isEmpty()) {
        m_workspace->showConsole();
    } else if (!step.scene.listensForExpiry.value_or(false)) {
        bottom.switchToPage(&console);
    }
    // These views need the whole height, unless the task is for the console.
    const bool isTall = QStringList{traceName, "checklist", "migrate"}.contains(step.scene.view);
    bottom.setFolded(isTall && !step.script && (!step.isForStudent || m_stepper.consoleCommands().isEmpty()));
}

void LabScenes::showScene()
{
    const LabScene& scene = m_stepper.step().scene;
    // Reopening this view would start another migration, because the first one's new key already exists.
    const bool keepsItsState = scene.view == "migrate" && m_workspace->isShowing(scene.key, scene.view);
    if (!scene.key.isEmpty() && !keepsItsState) {
        m_workspace->openKey(scene.key, scene.view);
    }
    m_workspace->refresh();
}

void LabScenes::followKey(const QByteArray& key)
{
    const LabScene& scene = m_stepper.step().scene;
    // These views are about several keys.
    if (m_workspace->keyName() != key && keysNamedIn(m_stepper.step()).contains(key) &&
        !QStringList{"migrate", "hot-keys", traceName}.contains(m_workspace->viewName())) {
        m_workspace->openKey(key, key == scene.key ? scene.view : "timeline");
    }
}

void LabScenes::applySceneRange()
{
    if (!m_stepper.isActive() || m_workspace->keyName() != m_stepper.step().scene.key) {
        return;
    }
    const std::optional<LabScene::Range>& range = m_stepper.step().scene.range;
    const View* view = m_workspace->currentView();
    TimelineCanvas* canvas = view != nullptr ? view->timeline() : nullptr;
    if (!range || canvas == nullptr) {
        return;
    }
    const ScoreCodec codec = canvas->scene().codec;
    if (const auto* scores = std::get_if<ScoreRange>(&*range)) {
        canvas->showRange(*scores);
    } else if (codec.isTime()) {
        const double reach = codec.lengthOf(std::get<Duration>(*range));
        canvas->showAroundNow(reach, reach);
    }
}

void LabScenes::print(const QString& text)
{
    using Kind = Console::LineKind;
    const Kind other = text.startsWith(u'#') ? Kind::Note : Kind::Reply;
    text.startsWith("> ") ? m_workspace->console().print(Kind::Command, tr("lab") + text)
                          : m_workspace->console().print(other, text);
}

void LabScenes::updateWidths()
{
    // What the workspace needs for its side panels, in pixels.
    constexpr int widthForKeys = 1450;
    constexpr int widthForInspector = 1150;
    const int rest = m_panel.parentWidget()->width() - m_panel.width();
    m_workspace->showSides(m_panel.isHidden() || rest >= widthForKeys,
                           m_panel.isHidden() || rest >= widthForInspector);
}

} // namespace scoreline::shell
