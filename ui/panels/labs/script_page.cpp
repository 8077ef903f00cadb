#include "ui/panels/labs/script_page.h"

#include "ui/kit/widgets/controls.h"

namespace scoreline::panels {

using namespace training;
using namespace workspace;

ScriptPage::ScriptPage(LabStepper& stepper)
    : m_stepper(stepper), m_editor(new LuaEditor),
      m_controls(plainLabel(tr("Ctrl+Enter tests the script"), "muted"))
{
    setNames(m_editor, "labScript", tr("Your Lua script"));
    setLayout(column({m_editor}, 0, {2, 2, 2, 6}));
    setFocusProxy(m_editor);
    connect(m_editor, &QPlainTextEdit::textChanged, this, [this] {
        if (m_stepper.isActive() && m_stepper.step().script &&
            m_editor->toPlainText() != m_stepper.script()) {
            m_stepper.setScript(m_editor->toPlainText());
        }
    });
    connect(m_editor, &LuaEditor::submitted, this, [this] {
        if (m_stepper.step().script) {
            m_stepper.run();
        }
    });
    connect(&stepper, &LabStepper::stepEntered, this, &ScriptPage::showStep);
    connect(&stepper, &LabStepper::changed, this, &ScriptPage::showState);
}

QSize ScriptPage::sizeHint() const
{
    return {600, window()->height() * 37 / 100};
}

void ScriptPage::showStep()
{
    m_editor->setPlainText(m_stepper.script());
    m_editor->setEnabled(m_stepper.step().script.has_value());
}

void ScriptPage::showState()
{
    const bool hasEnded = std::exchange(m_wasBusy, !m_stepper.activity().isEmpty()) && !m_wasBusy;
    if (const std::optional<LuaError> error = hasEnded ? m_stepper.scriptError() : std::nullopt) {
        m_editor->showError(error->line, error->message);
        m_editor->setFocus();
    }
}

} // namespace scoreline::panels
