#pragma once

#include "ui/kit/view/write_confirmation.h"

namespace scoreline::inline kit {

/// Asks whether to put back what a change removed. `onConfirmed` takes the undo's title, and Force.
template <typename UndoPlan, typename OnConfirmed>
void confirmUndo(QWidget* parent, const UndoPlan& plan, OnConfirmed onConfirmed)
{
    const QString title = tr("Undo \"%1\"").arg(plan.change.summary);
    const WriteConfirmation question{title + u'?', tr("Put back"), {}, {plan.text()}, plan.warnings, true};
    confirmWrite(parent, question, [title, onConfirmed](Force force) { onConfirmed(title, force); });
}

} // namespace scoreline::inline kit
