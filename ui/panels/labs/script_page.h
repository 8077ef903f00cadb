#pragma once

#include "models/workspace/lab_stepper.h"
#include "ui/kit/widgets/lua_editor.h"

namespace scoreline::panels {

/// The page of the bottom panel on which a student writes a lab's Lua script.
class ScriptPage : public QWidget {
public:
    explicit ScriptPage(workspace::LabStepper& stepper);

    /// They have no parent until the bottom panel places them.
    [[nodiscard]] QWidget* controls() const { return m_controls; }
    [[nodiscard]] QSize sizeHint() const override;

private:
    void showStep();
    void showState();

    workspace::LabStepper& m_stepper;
    LuaEditor* m_editor;
    QWidget* m_controls;
    bool m_wasBusy = false;
};

} // namespace scoreline::panels
