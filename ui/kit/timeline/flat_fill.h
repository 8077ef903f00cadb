#pragma once

#include "ui/kit/theme/theme.h"

class QPainter;
class QRectF;

// Antialiasing, or any blending, makes a long shape several times slower to paint. On the plain panel, whole
// pixels in colours pre-blended with the panel's look the same.

namespace scoreline::inline kit {

/// Blends `colour` over `behind`, with `coverage` as its opacity.
QColor blended(const QColor& colour, double coverage, const QColor& behind = themeColour(Colour::Panel));
/// A tall rectangle whose sides may lie between pixels.
void fillColumn(QPainter& painter, const QRectF& column, const QColor& colour);
/// A one-pixel line inside the edge of a rounded rectangle.
void drawBorder(QPainter& painter, const QRectF& outer, double radius, const QColor& colour);

} // namespace scoreline::inline kit
