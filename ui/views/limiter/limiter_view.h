#pragma once

#include "models/limiters/traffic/traffic_run.h"
#include "ui/kit/timeline/timeline_canvas.h"
#include "ui/views/edits/change_previewer.h"
#include "ui/views/limiter/level_lane.h"
#include "ui/views/limiter/limiter_lanes.h"
#include "ui/views/limiter/limiter_pane.h"

class QStackedWidget;
class QTabBar;

namespace scoreline::views {

class ComparePane;
class RuleBar;
class SubjectPane;
class TrafficPane;

/// The Rate window tab, for a limiter of any kind: how much of the limit is used and when the next request
/// gets in, above the other subjects. A plain sorted set also has panes for its requests, traffic, the
/// comparison and "what if". The writes are in limiter_view_writes.cpp, and the texts in
/// limiter_view_answer.cpp.
class LimiterView : public KeyView {
    Q_OBJECT

public:
    explicit LimiterView(ViewContext& context);

    void readAgain() override;
    [[nodiscard]] bool isSettled() const override;

protected:
    void keyOpened() override;
    void factsUpdated(const KeyFacts& before) override;
    void resizeEvent(QResizeEvent* event) override;

private:
    struct Reading {
        std::optional<limiters::Quota> quota;
        std::optional<Duration> suggestedWindow;
    };

    QLayout* makeToolbar();
    void addPane(const QString& title, LimiterPane* pane);
    [[nodiscard]] LimiterPane& currentPane() const;
    void showPane();
    void arrangeLanes();
    /// The open key's facts with the rule that is in use, which may be newer.
    [[nodiscard]] KeyFacts ruledFacts() const;
    /// nullopt unless the key is a plain sorted set with a whole rule.
    [[nodiscard]] std::optional<limiters::LimiterKey> target() const;
    Task<Reading> read();
    Task<limiters::UserLimits> readOtherLimiters();
    void adoptStoredRule(bool isNewKey);
    void useRule(const limiters::KnownRule& rule);
    void updatePanes();
    void frameWindow();
    /// Saves the rule that the user typed. If it is invalid, shows why in the notice and returns false.
    bool saveTypedRule();
    void showReading(const Result<Reading>& reading);

    /// The subject in this limiter, and in the others that are known.
    [[nodiscard]] limiters::UserLimits userLimits() const;
    void showAnswer();
    void showQuota();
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
    void unblock();

    limiters::LimiterTrace m_trace;
    RequestLane m_requestLane;
    CountLane m_countLane;
    LevelLane m_levelLane;
    FixedWindowLane m_fixedLane;
    TimelineCanvas* m_canvas;
    QWidget* m_viewButtons;
    QPushButton* m_send;
    QPushButton* m_reset;
    QPushButton* m_unblock;
    RuleBar* m_ruleBar;
    QStackedWidget* m_charts;
    QTabBar* m_tabs;
    QStackedWidget* m_pages;
    QList<LimiterPane*> m_panes;
    SubjectPane* m_subjects;
    TrafficPane* m_traffic;
    ComparePane* m_compare;
    limiters::KnownRule m_rule;
    QByteArray m_glob;
    /// Why the key's stored limit and window cannot be used.
    std::optional<Error> m_ruleProblem;
    std::optional<Duration> m_suggestedWindow;
    std::optional<limiters::LimiterDecision> m_decision;
    /// The subject's entries in the other limiters of the overview.
    QList<limiters::UserLimit> m_otherLimits;
    ChangePreviewer m_changes;
    TaskSlot m_planningReset;
    Poller m_poller;
    Poller m_otherLimitsPoller;
};

} // namespace scoreline::views
