#pragma once

#include "ui/kit/widgets/banner.h"

namespace scoreline::inline kit {

/// Adds a second link to a banner, until the banner's text changes.
void offerSecondAction(Banner& banner, const Action& action);

} // namespace scoreline::inline kit
