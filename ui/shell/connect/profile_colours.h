#pragma once

#include "models/server/profiles/profile.h"

#include <QColor>
#include <QIcon>

namespace scoreline::shell {

/// The same in both themes. Transparent for no colour.
QColor colourOf(ProfileColour colour);
QString colourName(ProfileColour colour);
/// A dot for lists and menus, or an empty ring for no colour.
QIcon colourDot(ProfileColour colour);

} // namespace scoreline::shell
