#pragma once

#include <QString>

namespace scoreline::inline kit {

struct TimelineScene;

/// What the picture shows, for someone who cannot see it.
QString sceneWords(const TimelineScene& scene);

} // namespace scoreline::inline kit
