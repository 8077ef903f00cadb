#pragma once

#include "models/limiters/traffic_run.h"
#include "ui/kit/view/key_view.h"
#include "ui/views/rate_window/limiter_lanes.h"
#include "ui/views/rate_window/limiter_pane.h"

class QStackedWidget;
class QTabBar;

namespace scoreline::inline keys {
struct ChangePlan;
} // namespace scoreline::inline keys

namespace scoreline::inline kit {
class ProgressRow;
class TimelineCanvas;
} // namespace scoreline::inline kit

namespace scoreline::views {

class ComparePane;
class RuleBar;
class SubjectPane;
class TrafficPane;

/// The Rate window tab: how much of the limit is used and when the next request gets in, above panes for the
/// other subjects, the requests, traffic, the comparison and "what if". Its writes are in
/// rate_window_writes.cpp.
class LimiterView : public KeyView {
    Q_OBJECT

public:
    explicit LimiterView(const ViewContext& context);

    [[nodiscard]] bool isSettled() const override;
    [[nodiscard]] QString unfinishedWork() const override;
    void stopWork() override;

protected:
    void keyOpened() override;
    void factsUpdated(const KeyFacts& before) override;
    void resizeEvent(QResizeEvent* event) override;

private:
    struct Reading {
        std::optional<limiters::LimiterStatus> status;
        std::optional<Duration> suggestedWindow;
    };

    void addPane(const QString& title, LimiterPane* pane);
    [[nodiscard]] LimiterPane& currentPane() const;
    void showPane();
    [[nodiscard]] std::optional<limiters::LimiterKey> target() const;
    Task<Reading> read();
    void adoptStoredRule();
    void useRule(const std::optional<limiters::LimiterRule>& rule);
    void updatePanes();
    void frameWindow();
    /// Saves the rule that the user typed. If it is invalid, shows why in the notice and returns false.
    bool saveTypedRule();
    void showReading(const Result<Reading>& reading);
    void showAnswer();
    void showDetails();

    void send();
    void noteDecision(const limiters::LimiterKey& sentTo, const limiters::LimiterDecision& decision);
    /// When these return false, they show the reason in the notice.
    bool mayWrite();
    bool mayStartWork();
    void askToSendTraffic();
    void startTraffic(const limiters::TrafficPlan& plan);
    Task<limiters::TrafficReport> runTraffic(limiters::LimiterKey sentTo, limiters::TrafficPlan plan,
                                             Force force);
    void compare();
    ProgressControl beginWork(const QString& what);
    void endWork();
    void reset();
    void preview(Task<ChangePlan> planning);

    limiters::LimiterTrace m_trace;
    RequestLane m_requestLane;
    CountLane m_countLane;
    FixedWindowLane m_fixedLane;
    TimelineCanvas* m_canvas;
    QWidget* m_viewButtons;
    RuleBar* m_ruleBar;
    ProgressRow* m_progress;
    QStackedWidget* m_charts;
    QTabBar* m_tabs;
    QStackedWidget* m_pages;
    QList<LimiterPane*> m_panes;
    SubjectPane* m_subjects;
    TrafficPane* m_traffic;
    ComparePane* m_compare;
    QByteArray m_glob;
    /// Why the key's stored limit and window cannot be used.
    std::optional<Error> m_ruleProblem;
    std::optional<Duration> m_suggestedWindow;
    std::optional<limiters::LimiterDecision> m_decision;
    /// "Traffic to KEY", while it runs.
    QString m_work;
    TaskSlot m_comparing;
    TaskSlot m_planning;
    Poller m_poller;
};

} // namespace scoreline::views
