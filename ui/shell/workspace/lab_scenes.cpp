#include "ui/shell/workspace/lab_scenes.h"

#include "ui/kit/timeline/timeline_canvas.h"
#include "ui/shell/workspace/workspace_widget.h"

namespace scoreline::shell {

using namespace training;
using namespace workspace;
using namespace panels;

LabScenes::LabScenes(LabPanel& panel, WorkspaceWidget* workspace)
    : QObject(workspace), m_panel(panel), m_guide(panel.guide()), m_workspace(workspace)
{
    connect(&m_guide, &LabGuide::stepEntered, this, &LabScenes::showScene);
    // Some views read only when a key is opened, and the others then fit their timeline to the new members.
    connect(&m_guide, &LabGuide::performed, this, &LabScenes::showScene);
    connect(workspace, &WorkspaceWidget::keyShown, this, &LabScenes::applySceneRange);
    connect(&panel, &LabPanel::consoleWanted, workspace, &WorkspaceWidget::showConsole);
    connect(&panel, &LabPanel::widthChanged, this, &LabScenes::updateWidths);
    updateWidths();
}

void LabScenes::showScene()
{
    const LabScene& scene = m_guide.step().scene;
    // Reopening this view would start another migration, because the first one's new key already exists.
    const bool keepsItsState = scene.view == "migrate" && m_workspace->isShowing(scene.key, scene.view);
    if (!scene.key.isEmpty() && !keepsItsState) {
        m_isRangePending = true;
        m_workspace->openKey(scene.key, scene.view);
    }
    m_workspace->refresh();
    if (scene.listensForExpiry) {
        m_workspace->showExpiryEvents(*scene.listensForExpiry);
    }
}

void LabScenes::applySceneRange()
{
    if (!std::exchange(m_isRangePending, false) || m_guide.stage() != LabGuide::Stage::Stepping) {
        return;
    }
    const std::optional<LabScene::Range>& range = m_guide.step().scene.range;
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

void LabScenes::updateWidths()
{
    // What the workspace needs for its side panels, in pixels.
    constexpr int widthForKeys = 1150;
    constexpr int widthForInspector = 900;
    const int rest = m_panel.parentWidget()->width() - m_panel.width();
    m_workspace->showSides(m_panel.isHidden() || rest >= widthForKeys,
                           m_panel.isHidden() || rest >= widthForInspector);
}

} // namespace scoreline::shell
