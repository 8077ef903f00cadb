#pragma once

#include <QString>

namespace scoreline {

struct TimelineScene;

/// What the picture shows, for someone who cannot see it.
QString sceneWords(const TimelineScene& scene);

} // namespace scoreline
