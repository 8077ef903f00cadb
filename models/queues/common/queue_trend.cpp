#include "models/queues/common/queue_trend.h"

#include <array>

namespace scoreline::queues {
namespace {

constexpr std::chrono::seconds minObserved{6};
/// A smaller change can be chance.
constexpr double minChange = 10;

struct Mean {
    [[nodiscard]] double waiting() const { return waitingSum / count; }
    [[nodiscard]] double seconds() const { return secondsSum / count; }

    double waitingSum = 0;
    double secondsSum = 0;
    double count = 0;
};

} // namespace

void QueueTrend::add(Instant time, qint64 waiting)
{
    m_counts.insert(time, waiting);
    while (m_counts.lastKey() - m_counts.firstKey() > length) {
        m_counts.erase(m_counts.constBegin());
    }
}

std::optional<WaitingTrend> QueueTrend::trend() const
{
    if (m_counts.isEmpty() || m_counts.last() == 0) {
        return std::nullopt;
    }
    // A burst that is now draining is judged from its peak, and a new backlog from when the queue was empty.
    const auto peak = std::ranges::max_element(m_counts);
    const bool isPastPeak = m_counts.lastKey() - peak.key() >= minObserved && *peak > m_counts.last();
    auto first = isPastPeak ? peak : m_counts.constBegin();
    for (auto count = first; count != m_counts.constEnd(); ++count) {
        first = *count == 0 ? count : first;
    }
    const Duration observed = m_counts.lastKey() - first.key();
    if (observed < minObserved) {
        return std::nullopt;
    }
    std::array<Mean, 3> thirds;
    for (auto count = first; count != m_counts.constEnd(); ++count) {
        const Duration elapsed = count.key() - first.key();
        Mean& third = thirds.at(std::min<std::size_t>(static_cast<std::size_t>(3 * elapsed / observed), 2));
        third = {third.waitingSum + static_cast<double>(*count), third.secondsSum + secondsOf(elapsed),
                 third.count + 1};
    }
    const auto& [early, middle, late] = thirds;
    const double change = late.waiting() - early.waiting();
    if (middle.count == 0 || std::abs(change) < minChange ||
        (middle.waiting() - early.waiting()) * (late.waiting() - middle.waiting()) <= 0) {
        return std::nullopt;
    }
    WaitingTrend trend{.perSecond = change / (late.seconds() - early.seconds()), .observed = observed};
    if (trend.perSecond < 0) {
        trend.emptyIn = std::chrono::ceil<std::chrono::seconds>(
            std::chrono::duration<double>(static_cast<double>(m_counts.last()) / -trend.perSecond));
    }
    return trend;
}

} // namespace scoreline::queues
