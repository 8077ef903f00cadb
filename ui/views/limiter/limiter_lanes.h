#pragma once

#include "models/limiters/subjects/limiter_trace.h"
#include "ui/kit/timeline/lane.h"

namespace scoreline::views {

/// The requests under the sliding window, and the denials.
class RequestLane : public Lane {
public:
    explicit RequestLane(const limiters::LimiterTrace& trace) : Lane(tr("Requests"), 2), m_trace(trace) {}

    /// True for a plain sorted set, whose members are the requests' ids.
    void setNamesRequests(bool namesRequests) { m_namesRequests = namesRequests; }

    void paint(QPainter& painter, const LaneFrame& frame) const override;
    [[nodiscard]] std::optional<Pick> pickAt(QPointF point, const LaneFrame& frame) const override;

private:
    const limiters::LimiterTrace& m_trace;
    bool m_namesRequests = true;
};

/// The count in the window against the limit, continued into the future as requests age out.
class CountLane : public Lane {
public:
    explicit CountLane(const limiters::LimiterTrace& trace) : Lane(tr("In window"), 3), m_trace(trace) {}

    void paint(QPainter& painter, const LaneFrame& frame) const override;
    [[nodiscard]] std::optional<Pick> pickAt(QPointF point, const LaneFrame& frame) const override;

private:
    const limiters::LimiterTrace& m_trace;
};

/// What a fixed-window counter would have decided for the same requests.
class FixedWindowLane : public Lane {
public:
    explicit FixedWindowLane(const limiters::LimiterTrace& trace);

    void paint(QPainter& painter, const LaneFrame& frame) const override;
    [[nodiscard]] std::optional<Pick> pickAt(QPointF point, const LaneFrame& frame) const override;

private:
    const limiters::LimiterTrace& m_trace;
};

} // namespace scoreline::views
