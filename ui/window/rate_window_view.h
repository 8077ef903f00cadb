#pragma once

#include "models/window/traffic_run.h"
#include "ui/view/key_view.h"
#include "ui/window/window_lanes.h"
#include "ui/window/window_pane.h"

class QStackedWidget;
class QTabBar;

namespace scoreline {

class ComparePane;
class ProgressRow;
class RuleBar;
class SubjectPane;
class TimelineCanvas;
class TrafficPane;
struct ChangePlan;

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
        std::optional<WindowStatus> status;
        std::optional<Duration> suggestedWindow;
    };

    void addPane(const QString& title, WindowPane* pane);
    [[nodiscard]] WindowPane& currentPane() const;
    void showPane();
    [[nodiscard]] std::optional<RuledKey> target() const;
    Task<Reading> read();
    void adoptStoredRule();
    void useRule(const std::optional<WindowRule>& rule);
    void tellPanes();
    void frameWindow();
    /// Remembers what the user has typed. False, with the reason in the notice, if that is no rule.
    bool takeTypedRule();
    void showReading(const Result<Reading>& reading);
    void showAnswer();
    void showDetails();

    void send();
    void noteDecision(const RuledKey& sentTo, const WindowDecision& decision);
    /// Each says in the notice why not.
    bool mayWrite();
    bool mayStartWork();
    void askToSendTraffic();
    void startTraffic(const TrafficPlan& plan);
    Task<TrafficReport> runTraffic(RuledKey sentTo, TrafficPlan plan, Force force);
    void compare();
    Steering beginWork(const QString& what);
    void endWork();
    void reset();
    void preview(Task<ChangePlan> planning);

    WindowTrace m_trace;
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
    std::optional<WindowDecision> m_decision;
    /// "Traffic to KEY", while it runs.
    QString m_work;
    TaskSlot m_comparing;
    TaskSlot m_planning;
    Poller m_poller;
};

} // namespace scoreline
