#include "models/keys/timeline/viewport.h"

#include <algorithm>
#include <cmath>

namespace scoreline::inline keys {
namespace {

constexpr double farthest = 1e300;
/// Leaves a few hundred distinct doubles across the width.
constexpr double narrowestShare = 2e-13;
constexpr double narrowest = 1e-6;
constexpr double fitMargin = 0.07;
/// QPainter misdraws coordinates far beyond this.
constexpr double farthestPixel = 1e5;

} // namespace

double Scale::xOf(double score) const
{
    return std::clamp(left + (score - range.from) / range.width() * width, -farthestPixel, farthestPixel);
}

void Viewport::show(ScoreRange range)
{
    stopFollowing();
    place(range.from, range.width());
}

void Viewport::fit(ScoreRange content, double leastWidth)
{
    const double from = std::clamp(content.from, -farthest, farthest);
    const double to = std::clamp(content.to, -farthest, farthest);
    const double margin = to > from ? (to - from) * fitMargin : leastWidth / 2;
    show({from - margin, to + margin});
}

void Viewport::zoom(double about, double factor, std::optional<double> now)
{
    const double share = (about - m_range.from) / m_range.width();
    const double width = std::clamp(m_range.width() * factor,
                                    std::max(std::abs(about) * narrowestShare, narrowest), 4 * farthest);
    place(about - share * width, width);
    if (isFollowing() && now && m_range.contains(*now)) {
        m_nowPosition = (*now - m_range.from) / m_range.width();
    } else {
        stopFollowing();
    }
}

void Viewport::pan(double share)
{
    stopFollowing();
    place(m_range.from + share * m_range.width(), m_range.width());
}

void Viewport::follow(double now)
{
    m_nowPosition = m_range.contains(now) ? (now - m_range.from) / m_range.width() : 0.5;
    advance(now);
}

void Viewport::advance(double now)
{
    if (m_nowPosition) {
        place(now - *m_nowPosition * m_range.width(), m_range.width());
    }
}

void Viewport::place(double from, double width)
{
    from = std::clamp(from, -2 * farthest, 2 * farthest);
    m_range = {from,
               from + std::clamp(width, std::max(std::abs(from) * narrowestShare, narrowest), 4 * farthest)};
}

} // namespace scoreline::inline keys
