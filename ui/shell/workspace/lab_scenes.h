#pragma once

#include "ui/panels/labs/lab_panel.h"

namespace scoreline::panels {
class ScriptPage;
}

namespace scoreline::shell {

class WorkspaceWidget;

/// Ties a lab to the workspace: each step's key and view, the console, and the script's editor. It also makes
/// room there for the lab panel.
class LabScenes : public QObject {
public:
    /// Becomes a child of the workspace. `isGuided` if that shows a lab's keys.
    LabScenes(panels::LabPanel& panel, WorkspaceWidget* workspace, bool isGuided);

private:
    void followSteps();
    void enterStep();
    void showScene();
    void followKey(const QByteArray& key);
    void applySceneRange();
    void print(const QString& text);
    void updateWidths();

    panels::LabPanel& m_panel;
    workspace::LabStepper& m_stepper;
    WorkspaceWidget* m_workspace;
    /// nullptr unless the lab has a script.
    panels::ScriptPage* m_script = nullptr;
};

} // namespace scoreline::shell
