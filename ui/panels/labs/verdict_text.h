#pragma once

#include "models/workspace/lab_stepper.h"
#include "ui/kit/widgets/controls.h"

namespace scoreline::panels {

struct VerdictNote {
    Tone tone = Tone::Neutral;
    /// In a lab's markup. Empty if there is nothing to say.
    QStringList paragraphs;
};

/// What the lab is doing, or how the step stands.
VerdictNote verdictNoteOf(const workspace::LabStepper& stepper);

} // namespace scoreline::panels
