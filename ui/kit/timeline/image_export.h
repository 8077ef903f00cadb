#pragma once

#include "ui/kit/timeline/timeline_scene.h"

#include <QImage>

namespace scoreline::inline kit {

/// Renders the scene under its title, at twice the on-screen size, without the pointer's read-out.
QImage imageOf(const TimelineScene& scene, const QString& title);

/// As SVG if the name ends in `.svg`, and otherwise as PNG. The scene is drawn before this returns.
Task<Done> saveImage(const TimelineScene& scene, const QString& title, const QString& path);

} // namespace scoreline::inline kit
