#pragma once

#include <QString>

namespace scoreline::inline kit {

struct TimelineScene;

/// Describes the timeline for screen readers.
QString sceneText(const TimelineScene& scene);

} // namespace scoreline::inline kit
