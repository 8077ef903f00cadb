#pragma once

#include "models/limiters/testing/test_report.h"
#include "ui/kit/timeline/lane.h"

namespace scoreline::views {

/// One scenario of a test: the answers that were expected, above those that came.
class ScenarioLane : public Lane {
public:
    explicit ScenarioLane(limiters::Scenario scenario);

    void present(const limiters::TestReport& report);

    void paint(QPainter& painter, const LaneFrame& frame) const override;
    [[nodiscard]] std::optional<Pick> pickAt(QPointF point, const LaneFrame& frame) const override;

private:
    /// Requests that are drawn as one mark, because they came close together and have the same answers.
    struct Mark {
        limiters::TestRequest first;
        qint64 count = 0;
        QRectF box;
    };

    [[nodiscard]] QList<Mark> placeMarks(const LaneFrame& frame) const;

    limiters::Scenario m_scenario;
    QList<limiters::ScenarioRun> m_runs;
    double m_startedAt = 0;
    double m_width = 0;
};

} // namespace scoreline::views
