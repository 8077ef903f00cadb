#pragma once

#include "models/keys/timeline/density.h"

#include <map>

namespace scoreline::indexes {

/// Counts any number of scores in bounded memory. The bins widen when there are too many.
class ScoreBins {
public:
    void add(double score);

    /// The columns that a lane draws for this range.
    [[nodiscard]] Density toDensity(ScoreRange range, int columns) const;
    /// The range of the finite scores.
    [[nodiscard]] std::optional<ScoreRange> extent() const { return m_extent; }
    [[nodiscard]] qsizetype binCount() const { return static_cast<qsizetype>(m_counts.size()); }

private:
    /// Keyed by each bin's lower edge, a multiple of the width.
    std::map<double, qint64> m_counts;
    /// A power of two, so that wider bins and columns hold whole bins.
    double m_width = 1.0 / 1024;
    qint64 m_total = 0;
    qint64 m_atMinusInfinity = 0;
    qint64 m_atInfinity = 0;
    std::optional<ScoreRange> m_extent;
};

} // namespace scoreline::indexes
