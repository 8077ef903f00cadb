#pragma once

#include "models/keys/timeline/density.h"

#include <map>

namespace scoreline::queues {

/// Counts events by time in bounded memory. Its bins widen as the events spread.
class TimeCounts {
public:
    TimeCounts() = default;
    explicit TimeCounts(std::size_t maxBins) : m_maxBins(maxBins) {}

    void add(double time, qint64 count = 1);
    void add(const TimeCounts& other);

    [[nodiscard]] qint64 total() const { return m_total; }
    /// From the earliest event to the latest. nullopt if there is none.
    [[nodiscard]] std::optional<ScoreRange> extent() const { return m_extent; }
    /// The time before which this share of the events lies.
    [[nodiscard]] double timeAtShare(double share) const;
    /// The counts between these edges, which must ascend.
    [[nodiscard]] Histogram histogram(const QList<double>& edges) const;
    /// As marks if few events are in the range and `marks` has them all, and else as columns.
    [[nodiscard]] Density density(const DensityRequest& request, QList<Member> marks) const;

private:
    struct Bin {
        /// Of the first event that was counted in it.
        double time = 0;
        qint64 count = 0;
    };

    void widen();

    std::size_t m_maxBins = 16'384;
    double m_width = 1.0 / 1024;
    /// By the time divided by the width.
    std::map<double, Bin> m_bins;
    qint64 m_total = 0;
    std::optional<ScoreRange> m_extent;
};

} // namespace scoreline::queues
