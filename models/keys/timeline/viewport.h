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

/// The part of the axis that is in sight. It is always finite and wider than nothing.
class Viewport {
public:
    [[nodiscard]] ScoreRange range() const { return m_range; }
    [[nodiscard]] bool isFollowing() const { return m_nowPlace.has_value(); }

    /// Stops following.
    void show(ScoreRange range);
    /// Shows `content` with a margin; a single score gets `leastWidth`.
    void fit(ScoreRange content, double leastWidth);
    /// Keeps `about` in its place. A factor below 1 zooms in.
    void zoom(double about, double factor, std::optional<double> now);
    /// By a share of the width.
    void pan(double share);
    /// Holds now where it is, or brings it into sight first.
    void follow(double now);
    void stopFollowing() { m_nowPlace.reset(); }
    /// Moves along with now, if following.
    void advance(double now);

private:
    void place(double from, double width);

    ScoreRange m_range{0, 100};
    /// Where now stands, as a share of the width.
    std::optional<double> m_nowPlace;
};

} // namespace scoreline::inline keys
