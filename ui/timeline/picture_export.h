#pragma once

#include "ui/timeline/timeline_scene.h"

#include <QImage>

namespace scoreline {

/// At twice the size on screen, without the pointer's read-out.
QImage imageOf(const TimelineScene& scene);

/// As SVG if the name ends in `.svg`, and otherwise as PNG.
Result<Done> savePicture(const TimelineScene& scene, const QString& path);

} // namespace scoreline
