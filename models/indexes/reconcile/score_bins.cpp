#include "models/indexes/reconcile/score_bins.h"

#include <cmath>

namespace scoreline::indexes {
namespace {

constexpr std::size_t maxBins = 2048;

double edgeBelow(double score, double width)
{
    const double edge = std::floor(score / width) * width;
    return std::isfinite(edge) ? edge : score;
}

} // namespace

void ScoreBins::add(double score)
{
    ++m_total;
    if (std::isinf(score)) {
        ++(score < 0 ? m_atMinusInfinity : m_atInfinity);
        return;
    }
    const ScoreRange before = m_extent.value_or(ScoreRange{score, score});
    m_extent = {std::min(before.from, score), std::max(before.to, score)};
    ++m_counts[edgeBelow(score, m_width)];
    while (m_counts.size() > maxBins) {
        m_width *= 2;
        std::map<double, qint64> wider;
        for (const auto& [edge, count] : m_counts) {
            wider[edgeBelow(edge, m_width)] += count;
        }
        m_counts = std::move(wider);
    }
}

Density ScoreBins::toDensity(ScoreRange range, int columns) const
{
    Density density{.range = range,
                    .total = m_total,
                    .histogram = {.below = m_atMinusInfinity, .above = m_atInfinity},
                    .atMinusInfinity = m_atMinusInfinity,
                    .atInfinity = m_atInfinity};
    if (!std::isfinite(range.width()) || range.width() <= 0) {
        return density;
    }
    density.step = std::max(m_width, std::exp2(std::ceil(std::log2(range.width() / std::max(columns, 1)))));
    density.firstColumn = std::floor(range.from / density.step);
    const auto size = static_cast<qsizetype>(std::ceil(range.width() / density.step)) + 1;
    Histogram& histogram = density.histogram;
    histogram.counts.resize(size);
    for (qsizetype column = 0; column <= size; ++column) {
        histogram.edges.append((density.firstColumn + static_cast<double>(column)) * density.step);
    }
    for (const auto& [edge, count] : m_counts) {
        const double column = std::floor(edge / density.step) - density.firstColumn;
        if (column >= 0 && column < static_cast<double>(size)) {
            histogram.counts[static_cast<qsizetype>(column)] += count;
        } else {
            (column < 0 ? histogram.below : histogram.above) += count;
        }
    }
    return density;
}

} // namespace scoreline::indexes
