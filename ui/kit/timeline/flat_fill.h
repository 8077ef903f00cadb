#pragma once

#include "ui/kit/theme/theme.h"

class QPainter;
class QRectF;

// Antialiasing, or any blending, makes a long shape several times slower to paint. On the bare panel, whole
// pixels in colours that are mixed with the panel's beforehand look the same.

namespace scoreline::inline kit {

/// What `behind` looks like under this much of a colour.
QColor mixed(const QColor& colour, double coverage, const QColor& behind = ink(Ink::Panel));
/// A tall rectangle whose sides may lie between pixels.
void fillColumn(QPainter& painter, const QRectF& column, const QColor& colour);
/// A line of one pixel inside the edge of a rounded rectangle.
void drawBorder(QPainter& painter, const QRectF& outer, double radius, const QColor& colour);

} // namespace scoreline::inline kit
