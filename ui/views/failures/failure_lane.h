#pragma once

#include "models/queues/search/error_groups.h"
#include "ui/kit/timeline/lane.h"

namespace scoreline::views {

/// The colour of the group at this place among the largest.
Colour colourOfGroup(qsizetype place);

/// Failures over time, stacked by their error.
class FailureLane : public Lane {
public:
    FailureLane() : Lane(tr("Failures"), 1) {}

    /// The largest first.
    void setGroups(const QList<const queues::ErrorGroup*>& groups);
    /// The others are dimmed. It is drawn at the bottom, in its own colour however small it is.
    void setChosen(const std::optional<QByteArray>& errorKey) { m_chosen = errorKey; }

    void paint(QPainter& painter, const LaneFrame& frame) const override;
    void paintCaptions(QPainter& painter, const LaneFrame& frame) const override;
    [[nodiscard]] std::optional<Pick> pickAt(QPointF point, const LaneFrame& frame) const override;

private:
    struct Series {
        QString title;
        Colour colour;
        bool isDimmed = false;
        queues::TimeCounts times;
    };
    struct Columns {
        QList<double> edges;
        /// By series.
        QList<QList<qint64>> counts;
        qint64 tallest = 1;
        qint64 earlier = 0;
    };

    [[nodiscard]] Columns columnsIn(const LaneFrame& frame) const;

    QList<Series> m_series;
    std::optional<QByteArray> m_chosen;
};

} // namespace scoreline::views
