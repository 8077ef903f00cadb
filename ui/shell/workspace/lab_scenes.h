#pragma once

#include "ui/panels/labs/lab_panel.h"

namespace scoreline::shell {

class WorkspaceWidget;

/// Shows the key and the view of each lab step in the workspace, and makes room there for the lab panel.
class LabScenes : public QObject {
public:
    /// Becomes a child of the workspace.
    LabScenes(panels::LabPanel& panel, WorkspaceWidget* workspace);

private:
    void showScene();
    void applySceneRange();
    void updateWidths();

    panels::LabPanel& m_panel;
    workspace::LabGuide& m_guide;
    WorkspaceWidget* m_workspace;
    bool m_isRangePending = false;
};

} // namespace scoreline::shell
