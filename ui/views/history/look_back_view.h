#pragma once

#include "ui/kit/timeline/timeline_canvas.h"
#include "ui/kit/view/key_view.h"
#include "ui/views/history/shape_lane.h"

namespace scoreline::views {

class HistoryCharts;
class WatchControl;

/// The Look back tab: the set as it was at a moment of its history, above the set as it is now.
class LookBackView : public KeyView {
    Q_OBJECT

public:
    explicit LookBackView(ViewContext& context);

    [[nodiscard]] bool isSettled() const override;

protected:
    void keyOpened() override;
    void factsUpdated(const KeyFacts& /*before*/) override { describe(); }

private:
    void takeShapes(const Result<QList<history::Shape>>& stored);
    void takePresent(const Result<history::Shape>& shape);
    /// The index of the displayed shape. `m_shapes` must not be empty.
    [[nodiscard]] qsizetype chosenIndex() const;
    void step(int steps);
    void showShapes();
    void fit();
    void describe();
    void showAnswer();
    void describeShape(Details& details, const QString& heading, const history::Shape& shape) const;

    ShapeLane m_then;
    ShapeLane m_now;
    TimelineCanvas* m_canvas;
    HistoryCharts* m_charts;
    WatchControl* m_watch;
    /// Those in the charts' time range, oldest first.
    QList<history::Shape> m_shapes;
    /// `nullopt` until the user picks one. Until then, the earliest shape is shown.
    std::optional<Instant> m_moment;
    std::optional<Error> m_problem;
    /// What the canvas was last fitted to. A view that the user has moved is left alone.
    std::optional<ScoreRange> m_fitted;
    Poller m_pastPoller;
    Poller m_presentPoller;
};

} // namespace scoreline::views
