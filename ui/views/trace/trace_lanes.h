#pragma once

#include "models/traces/steps/trace_picture.h"
#include "ui/kit/timeline/lane.h"

namespace scoreline::views {

/// What all lanes of a trace mark.
struct TraceMarks {
    /// The steps that prove the fault that is shown, and the time that they span.
    QList<qint64> proof;
    std::optional<ScoreRange> proofSpan;
    /// The number of steps that have happened at the playhead.
    qint64 position = 0;
};

/// The commands of one client. A pick's member is named by its step's number, or has only a time.
class CommandLane : public Lane {
public:
    explicit CommandLane(const TraceMarks& marks) : Lane({}, 2), m_marks(marks) {}

    void present(const traces::TracePicture::ClientLane& lane, ScoreRange range);

    void paint(QPainter& painter, const LaneFrame& frame) const override;
    [[nodiscard]] std::optional<Pick> pickAt(QPointF point, const LaneFrame& frame) const override;

private:
    [[nodiscard]] bool isProof(const traces::TracePicture::Box& box) const;
    [[nodiscard]] QList<QRectF> placeBoxes(const LaneFrame& frame) const;
    void paintColumns(QPainter& painter, const LaneFrame& frame) const;

    const TraceMarks& m_marks;
    traces::TracePicture::ClientLane m_lane;
    ScoreRange m_range;
};

/// A key's size, or a counter's value, over time.
class SizeLane : public Lane {
public:
    explicit SizeLane(const TraceMarks& marks) : Lane({}, 3), m_marks(marks) {}

    void present(const QList<traces::TracePicture::SizePoint>& points, std::optional<qint64> limit);

    void paint(QPainter& painter, const LaneFrame& frame) const override;
    [[nodiscard]] std::optional<Pick> pickAt(QPointF point, const LaneFrame& frame) const override;

private:
    [[nodiscard]] std::optional<qint64> sizeAt(double time) const;

    const TraceMarks& m_marks;
    QList<traces::TracePicture::SizePoint> m_points;
    std::optional<qint64> m_limit;
};

} // namespace scoreline::views
