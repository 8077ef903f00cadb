#pragma once

#include "ui/kit/timeline/timeline_canvas.h"
#include "ui/kit/view/view.h"
#include "ui/views/limiter_test/scenario_lane.h"

#include <deque>

namespace scoreline::views {

class TestForm;

/// The Test tab: runs scenarios against the user's own limiter, draws them, and names its faults.
class LimiterTestView : public View {
    Q_OBJECT

public:
    explicit LimiterTestView(ViewContext& context);

    /// For a test that a lab runs.
    void showLabsTest(const limiters::TestReport& report, bool hasEnded);

protected:
    void showEvent(QShowEvent* event) override;

private:
    void startTest();
    void showIntroduction();
    void showProgress();
    void showReport(const limiters::TestReport& report);
    void draw(const limiters::TestReport& report);

    std::deque<ScenarioLane> m_lanes;
    TestForm* m_form;
    TimelineCanvas* m_canvas;
    /// What the running test has seen so far.
    std::optional<limiters::TestRecord> m_record;
    bool m_hasReport = false;
};

} // namespace scoreline::views
