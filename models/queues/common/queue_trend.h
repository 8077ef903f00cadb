#pragma once

#include "models/queues/common/queue_status.h"

#include <QMap>

namespace scoreline::queues {

/// The number of a queue's waiting jobs over the last few minutes.
class QueueTrend {
public:
    static constexpr std::chrono::minutes length{5};

    /// In any order.
    void add(Instant time, qint64 waiting);
    /// nullopt unless the number is steadily rising or falling.
    [[nodiscard]] std::optional<WaitingTrend> trend() const;

private:
    QMap<Instant, qint64> m_counts;
};

} // namespace scoreline::queues
