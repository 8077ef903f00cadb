#pragma once

#include "ui/kit/widgets/banner.h"

namespace scoreline::inline kit {

/// Puts a further link on a banner, for as long as the banner says what it says now.
void offerSecondAction(Banner& banner, const Action& action);

} // namespace scoreline::inline kit
