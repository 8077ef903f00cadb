#pragma once

#include "models/limiters/traffic_run.h"
#include "ui/kit/timeline/timeline_canvas.h"
#include "ui/views/edits/change_previewer.h"
#include "ui/views/limiter/limiter_lanes.h"
#include "ui/views/limiter/limiter_pane.h"

class QStackedWidget;
class QTabBar;

namespace scoreline::views {

class ComparePane;
class RuleBar;
class SubjectPane;
class TrafficPane;

/// The Rate window tab: how much of the limit is used and when the next request gets in, above panes for the
/// other subjects, the requests, traffic, the comparison and "what if". Its writes are in
/// limiter_view_writes.cpp.
class LimiterView : public KeyView {
    Q_OBJECT

public:
    explicit LimiterView(ViewContext& context);

    [[nodiscard]] bool isSettled() const override;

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
    /// If it returns false, it shows the reason in the notice.
    bool mayStartWork();
    void askToSendTraffic();
    void startTraffic(const limiters::TrafficPlan& plan);
    Task<limiters::TrafficReport> runTraffic(limiters::LimiterKey sentTo, limiters::TrafficPlan plan,
                                             Force force, ProgressControl control);
    void compare();
    void reset();

    limiters::LimiterTrace m_trace;
    RequestLane m_requestLane;
    CountLane m_countLane;
    FixedWindowLane m_fixedLane;
    TimelineCanvas* m_canvas;
    QWidget* m_viewButtons;
    RuleBar* m_ruleBar;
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
    ChangePreviewer m_changes;
    TaskSlot m_planningReset;
    Poller m_poller;
};

} // namespace scoreline::views
