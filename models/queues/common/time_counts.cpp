#include "models/queues/common/time_counts.h"

#include <cmath>

namespace scoreline::queues {

void TimeCounts::add(double time, qint64 count)
{
    if (!std::isfinite(time) || count <= 0) {
        return;
    }
    // A search meets the newest job first.
    m_bins.try_emplace(m_bins.begin(), std::floor(time / m_width), Bin{time})->second.count += count;
    m_total += count;
    m_extent = m_extent ? ScoreRange{std::min(m_extent->from, time), std::max(m_extent->to, time)}
                        : ScoreRange{time, time};
    while (m_bins.size() > m_maxBins) {
        widen();
    }
}

void TimeCounts::add(const TimeCounts& other)
{
    for (const auto& [number, bin] : other.m_bins) {
        add(bin.time, bin.count);
    }
    if (other.m_extent) {
        m_extent = ScoreRange{std::min(m_extent->from, other.m_extent->from),
                              std::max(m_extent->to, other.m_extent->to)};
    }
}

void TimeCounts::widen()
{
    m_width *= 2;
    std::map<double, Bin> wider;
    for (const auto& [number, bin] : m_bins) {
        wider.try_emplace(wider.end(), std::floor(number / 2), Bin{bin.time})->second.count += bin.count;
    }
    m_bins = std::move(wider);
}

double TimeCounts::timeAtShare(double share) const
{
    qint64 passed = 0;
    for (const auto& [number, bin] : m_bins) {
        passed += bin.count;
        if (static_cast<double>(passed) >= share * static_cast<double>(m_total)) {
            return bin.time;
        }
    }
    return 0;
}

Histogram TimeCounts::histogram(const QList<double>& edges) const
{
    Histogram counted{.edges = edges, .counts = QList<qint64>(edges.size() - 1)};
    qsizetype next = 0;
    for (const auto& [number, bin] : m_bins) {
        while (next < edges.size() && edges[next] <= bin.time) {
            ++next;
        }
        if (next == 0 || next == edges.size()) {
            (next == 0 ? counted.below : counted.above) += bin.count;
        } else {
            counted.counts[next - 1] += bin.count;
        }
    }
    return counted;
}

Density TimeCounts::density(const DensityRequest& request, QList<Member> marks) const
{
    Density drawn = emptyColumnsFor(request);
    drawn.total = m_total;
    const Histogram inRange = histogram({request.range.from, request.range.to});
    marks.removeIf([&](const Member& mark) { return !request.range.contains(mark.score); });
    if (marks.size() >= inRange.counts.first() && marks.size() <= request.maxMarks) {
        std::ranges::stable_sort(marks, {}, &Member::score);
        drawn.histogram = {.below = inRange.below};
        drawn.marks = marks;
    } else {
        drawn.histogram = histogram(drawn.histogram.edges);
    }
    return drawn;
}

} // namespace scoreline::queues
