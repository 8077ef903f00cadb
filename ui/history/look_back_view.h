#pragma once

#include "ui/history/shape_lane.h"
#include "ui/view/key_view.h"

namespace scoreline {

class HistoryCharts;
class TimelineCanvas;
class WatchControl;

/// The Look back tab: the set as it was at a moment of its history, above the set as it is now.
class LookBackView : public KeyView {
    Q_OBJECT

public:
    explicit LookBackView(const ViewContext& context);

    [[nodiscard]] bool isSettled() const override;

protected:
    void keyOpened() override;
    void factsUpdated(const KeyFacts& /*before*/) override { describe(); }

private:
    void takeShapes(const Result<QList<Shape>>& stored);
    void takePresent(const Result<Shape>& shape);
    /// The index of the stored shape that is shown. There must be one.
    [[nodiscard]] qsizetype chosenIndex() const;
    void step(int steps);
    void showShapes();
    void fit();
    void describe();
    void showAnswer();
    void describeShape(Details& details, const QString& heading, const Shape& shape) const;

    ShapeLane m_then;
    ShapeLane m_now;
    TimelineCanvas* m_canvas;
    HistoryCharts* m_charts;
    WatchControl* m_watch;
    /// Within the charts' time, oldest first.
    QList<Shape> m_shapes;
    /// Nothing until the user picks one. The earliest shape is shown till then.
    std::optional<Instant> m_moment;
    std::optional<Error> m_problem;
    /// What the canvas was last fitted to. A view that the user has moved is left alone.
    std::optional<ScoreRange> m_fitted;
    Poller m_pastPoller;
    Poller m_presentPoller;
};

} // namespace scoreline
