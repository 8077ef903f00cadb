#pragma once

#include "models/base/error.h"

namespace scoreline::inline base {

/// Refuses typed text that can be read in two ways. `why` continues the sentence.
Failure refuseAsAmbiguous(const QString& text, const QString& why, const QString& remedy);

/// For a field that tries several parsers: such a refusal is worth more than "not understood".
bool isAmbiguous(const Error& refusal);

} // namespace scoreline::inline base
