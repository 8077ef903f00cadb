#pragma once

#include "models/base/values/score.h"

namespace scoreline::inline keys {

/// Maps scores to pixels and back.
struct Scale {
    [[nodiscard]] double xOf(double score) const;
    [[nodiscard]] double scoreAt(double x) const { return range.from + (x - left) / width * range.width(); }

    ScoreRange range;
    double left = 0;
    double width = 1;
};

/// The visible part of the axis. It is always finite, and its width is above zero.
class Viewport {
public:
    [[nodiscard]] ScoreRange range() const { return m_range; }
    [[nodiscard]] bool isFollowing() const { return m_nowPosition.has_value(); }

    /// Stops following.
    void show(ScoreRange range);
    /// Shows `content` with a margin; a single score gets `leastWidth`.
    void fit(ScoreRange content, double leastWidth);
    /// Keeps `about` in its place. A factor below 1 zooms in.
    void zoom(double about, double factor, std::optional<double> now);
    /// By a fraction of the width.
    void pan(double share);
    /// Keeps the current time at its position, after scrolling it into view if needed.
    void follow(double now);
    void stopFollowing() { m_nowPosition.reset(); }
    /// Moves with the current time, if following.
    void advance(double now);

private:
    void place(double from, double width);

    ScoreRange m_range{0, 100};
    /// The position of the current time, as a fraction of the width.
    std::optional<double> m_nowPosition;
};

} // namespace scoreline::inline keys
