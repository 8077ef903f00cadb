#pragma once

#include "models/training/labs/lab_fields.h"

namespace scoreline::training {

/// One step of a lab file. What it does not show otherwise stays as it was `before`.
LabStep readStep(LabFields fields, const LabScene& before);

} // namespace scoreline::training
