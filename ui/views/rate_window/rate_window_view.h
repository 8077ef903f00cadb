#pragma once

#include "models/limiters/traffic_run.h"
#include "ui/kit/view/key_view.h"
#include "ui/views/rate_window/window_lanes.h"
#include "ui/views/rate_window/window_pane.h"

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
class RateWindowView : public KeyView {
    Q_OBJECT

public:
    explicit RateWindowView(const ViewContext& context);

    [[nodiscard]] bool isSettled() const override;
    [[nodiscard]] QString unfinishedWork() const override;
    void stopWork() override;

protected:
    void keyOpened() override;
    void factsUpdated(const KeyFacts& before) override;
    void resizeEvent(QResizeEvent* event) override;

private:
    struct Reading {
        std::optional<limiters::WindowStatus> status;
        std::optional<Duration> suggestedWindow;
    };

    void addPane(const QString& title, WindowPane* pane);
    [[nodiscard]] WindowPane& currentPane() const;
    void showPane();
    [[nodiscard]] std::optional<limiters::RuledKey> target() const;
    Task<Reading> read();
    void adoptStoredRule();
    void useRule(const std::optional<limiters::WindowRule>& rule);
    void tellPanes();
    void frameWindow();
    /// Remembers what the user has typed. False, with the reason in the notice, if that is no rule.
    bool takeTypedRule();
    void showReading(const Result<Reading>& reading);
    void showAnswer();
    void showDetails();

    void send();
    void noteDecision(const limiters::RuledKey& sentTo, const limiters::WindowDecision& decision);
    /// Each says in the notice why not.
    bool mayWrite();
    bool mayStartWork();
    void askToSendTraffic();
    void startTraffic(const limiters::TrafficPlan& plan);
    Task<limiters::TrafficReport> runTraffic(limiters::RuledKey sentTo, limiters::TrafficPlan plan,
                                             Force force);
    void compare();
    Steering beginWork(const QString& what);
    void endWork();
    void reset();
    void preview(Task<ChangePlan> planning);

    limiters::WindowTrace m_trace;
    RequestLane m_requestLane;
    CountLane m_countLane;
    FixedWindowLane m_fixedLane;
    TimelineCanvas* m_canvas;
    QWidget* m_viewButtons;
    RuleBar* m_ruleBar;
    ProgressRow* m_progress;
    QStackedWidget* m_pictures;
    QTabBar* m_tabs;
    QStackedWidget* m_pages;
    QList<WindowPane*> m_panes;
    SubjectPane* m_subjects;
    TrafficPane* m_traffic;
    ComparePane* m_compare;
    QByteArray m_glob;
    /// Why the key's stored limit and window cannot be used.
    std::optional<Error> m_ruleProblem;
    std::optional<Duration> m_suggestedWindow;
    std::optional<limiters::WindowDecision> m_decision;
    /// "Traffic to KEY", while it runs.
    QString m_work;
    TaskSlot m_comparing;
    TaskSlot m_planning;
    Poller m_poller;
};

} // namespace scoreline::views
