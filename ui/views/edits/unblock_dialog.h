#pragma once

#include "models/limiters/subjects/user_limits.h"

class QWidget;

namespace scoreline::views {

/// Asks in which limiters to reset the user. Those that are known to block are ticked.
void chooseLimitsToReset(QWidget* parent, const limiters::UserLimits& user,
                         const std::function<void(const QList<limiters::UserLimit>&)>& onChosen);

} // namespace scoreline::views
