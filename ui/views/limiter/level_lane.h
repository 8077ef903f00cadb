#pragma once

#include "models/limiters/subjects/limiter_trace.h"
#include "ui/kit/timeline/lane.h"

namespace scoreline::views {

/// The usage of a limiter that keeps no log: as it was read, and as it will go if no request arrives. A
/// counter is drawn with its windows and its reset, and a bucket as the tokens that it holds.
class LevelLane : public Lane {
public:
    explicit LevelLane(const limiters::LimiterTrace& trace) : Lane({}, 4), m_trace(trace) {}

    /// `width` is the window's length, if it is known.
    void describe(Algorithm algorithm, std::optional<qint64> capacity, std::optional<double> width);

    void paint(QPainter& painter, const LaneFrame& frame) const override;
    [[nodiscard]] std::optional<Pick> pickAt(QPointF point, const LaneFrame& frame) const override;

private:
    const limiters::LimiterTrace& m_trace;
    std::optional<double> m_width;
};

} // namespace scoreline::views
