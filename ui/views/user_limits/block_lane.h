#pragma once

#include "models/limiters/subjects/user_limits.h"
#include "ui/kit/timeline/lane.h"

namespace scoreline::views {

/// One row for each limiter, with a bar for as long as it blocks the user.
class BlockLane : public Lane {
public:
    explicit BlockLane(const limiters::UserLimits& user) : Lane(tr("Limiters"), 1), m_user(user) {}

    void paint(QPainter& painter, const LaneFrame& frame) const override;
    /// The member's name is the row's number.
    [[nodiscard]] std::optional<Pick> pickAt(QPointF point, const LaneFrame& frame) const override;

private:
    [[nodiscard]] qsizetype rowCount(const LaneFrame& frame) const;
    [[nodiscard]] QRectF rowAt(qsizetype index, const LaneFrame& frame) const;

    const limiters::UserLimits& m_user;
};

} // namespace scoreline::views
