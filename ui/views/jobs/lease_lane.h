#pragma once

#include "models/queues/common/job.h"
#include "ui/kit/timeline/lane.h"

namespace scoreline::views {

/// Claimed jobs as bars from their claim to their lease's deadline.
class LeaseLane : public Lane {
public:
    static constexpr qint64 maxLeases = 12;

    explicit LeaseLane(const QString& title) : Lane(title, 5) {}

    /// `total` may be more than the leases given.
    void setLeases(const QList<queues::Job>& leases, qint64 total);

    /// The selected job takes the last row if it would otherwise not be drawn.
    void setChosen(const std::optional<queues::Job>& job) { m_chosen = job; }

    void paint(QPainter& painter, const LaneFrame& frame) const override;
    void paintCaptions(QPainter& painter, const LaneFrame& frame) const override;
    [[nodiscard]] std::optional<Pick> pickAt(QPointF point, const LaneFrame& frame) const override;
    [[nodiscard]] QPointF placeOf(const Member& member, const LaneFrame& frame) const override;

private:
    /// As many bars as fit in the lane.
    [[nodiscard]] QList<std::pair<queues::Job, QRectF>> barsIn(const LaneFrame& frame) const;

    QList<queues::Job> m_leases;
    std::optional<queues::Job> m_chosen;
    qint64 m_total = 0;
};

} // namespace scoreline::views
