#pragma once

#include "models/base/error.h"

namespace scoreline::inline base {

/// Rejects input that can be read in two ways. `why` continues the sentence.
Failure failAsAmbiguous(const QString& text, const QString& why, const QString& remedy);

} // namespace scoreline::inline base
