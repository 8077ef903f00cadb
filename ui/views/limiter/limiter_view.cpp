#include "ui/views/limiter/limiter_view.h"

#include "models/base/values/number_text.h"
#include "models/limiters/sliding_log/rule_hints.h"
#include "models/limiters/subjects/quota_reading.h"
#include "models/limiters/subjects/user_search.h"
#include "ui/kit/widgets/progress_strip.h"
#include "ui/views/limiter/compare_pane.h"
#include "ui/views/limiter/request_pane.h"
#include "ui/views/limiter/rule_bar.h"
#include "ui/views/limiter/subject_pane.h"
#include "ui/views/limiter/traffic_pane.h"
#include "ui/views/limiter/what_if_pane.h"

#include <QStackedWidget>
#include <QTabBar>

#include <cmath>

namespace scoreline::views {

using namespace limiters;
using namespace history;

namespace {

constexpr std::chrono::milliseconds fastPollInterval = 500ms;
constexpr std::chrono::milliseconds slowPollInterval = 1s;
constexpr std::chrono::milliseconds otherLimitsInterval = 3s;
/// With a shorter window, requests could be added and pruned between two reads at the slower interval.
constexpr Duration minWindowForSlowPoll = 5s;
constexpr double windowsBeforeNow = 1.5;
constexpr double windowsAfterNow = 0.55;
/// Below this height, the fixed-window lane is hidden.
constexpr int roomyHeight = 560;

} // namespace

LimiterView::LimiterView(ViewContext& context)
    : KeyView(context), m_requestLane(m_trace), m_countLane(m_trace), m_levelLane(m_trace),
      m_fixedLane(m_trace), m_canvas(new TimelineCanvas(session(), {&m_requestLane, &m_countLane})),
      m_viewButtons(makeViewButtons(*m_canvas)),
      m_send(button("send", tr("Send request"), context.source.isSandbox ? "primary" : "")),
      m_reset(button("reset", tr("Reset key…"))),
      m_unblock(button("unblock", tr("Unblock…"), context.source.isSandbox ? "" : "primary")),
      m_ruleBar(new RuleBar), m_charts(new QStackedWidget), m_tabs(new QTabBar), m_pages(new QStackedWidget),
      m_subjects(new SubjectPane(session())), m_traffic(new TrafficPane), m_compare(new ComparePane),
      m_changes(*this), m_poller(
                            fastPollInterval, [this] { return read(); },
                            [this](const Result<Reading>& reading) { showReading(reading); }),
      m_otherLimitsPoller(
          otherLimitsInterval, [this] { return readOtherLimiters(); },
          [this](const Result<UserLimits>& others) {
              m_otherLimits = others.value_or(UserLimits()).limits;
              showAnswer();
              showDetails();
          })
{
    addPoller(m_poller);
    addPoller(m_otherLimitsPoller);
    m_canvas->useRelativeAxis();
    m_canvas->showMinimap(false);
    m_charts->addWidget(m_canvas);
    setNames(m_tabs, "windowPanes", tr("Rate limiter details"));
    addPane(tr("Subjects"), m_subjects);
    addPane(tr("Requests"), new RequestPane(session(), *m_canvas, m_trace));
    addPane(tr("Traffic"), m_traffic);
    addPane(tr("Compare"), m_compare);
    addPane(tr("What if"), new WhatIfPane(session()));

    m_canvas->setAccessibleName(tr("The requests over time, and how much of the limit is used"));
    QSizePolicy keepsItsRoom = m_viewButtons->sizePolicy();
    keepsItsRoom.setRetainSizeWhenHidden(true);
    m_viewButtons->setSizePolicy(keepsItsRoom);
    // Only the stretch factors divide the height, so that the tabs stay in place when the pane changes.
    m_pages->setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Ignored);
    m_pages->setMinimumHeight(m_pages->minimumSizeHint().height());
    content().setSpacing(6);
    content().addLayout(makeToolbar());
    guard().protect({m_send, &m_traffic->form().startButton()}, {AclAction::SendRequests});
    guard().protect({m_unblock}, {AclAction::ResetLimiter});
    guard().protect({&m_compare->form().startButton()}, {AclAction::CompareLimiters});
    setTimeline(m_canvas);
    addItems(content(), {&guard(), &notice(), new ProgressStrip(runner())});
    // Wrapped in rows; otherwise Qt omits their minimum heights from the view's once the banner wraps.
    addItems(content(), {{row({m_charts}), 4},
                         secondary(row({m_tabs, nullptr, m_viewButtons})),
                         secondary({row({m_pages}), 3})});

    connect(m_ruleBar, &RuleBar::finished, this, [this] {
        if (m_ruleBar->hasEdits()) {
            saveTypedRule();
        }
    });
    connect(m_tabs, &QTabBar::currentChanged, this, &LimiterView::showPane);
    connect(m_subjects, &SubjectPane::subjectPicked, this, [this](const KeyFacts& subject) {
        if (subject.limiter ? subject.limiter != facts().limiter : subject.key != facts().key) {
            emit limiterWanted(subject);
        }
    });
    connect(&m_traffic->form(), &TrafficForm::submitted, this, &LimiterView::askToSendTraffic);
    connect(&m_compare->form(), &TrafficForm::submitted, this, &LimiterView::compare);
    // Clear the trace, because its requests were removed, not pruned.
    const auto startOver = [this] {
        useRule(KnownRule(m_rule));
        currentPane().refresh();
    };
    connect(&m_changes, &ChangePreviewer::ended, this, startOver);
    connect(&m_changes.resets(), &KeyResets::ended, this, startOver);
    connect(&session().clock, &Clock::changed, this, [this] {
        updatePanes();
        currentPane().refresh();
        // Reframe only if now is out of view: the timeline must not move while the user drags the now marker.
        if (now() && !m_canvas->scene().view.contains(*now())) {
            frameWindow();
        }
    });
}

void LimiterView::readAgain()
{
    // A student must see that a removed request is gone. Elsewhere, pruned requests stay in the picture.
    if (context().source.isGuided && m_trace.isLog()) {
        m_trace.restart(std::optional(m_trace.rule()));
    }
    refresh();
    currentPane().refresh();
}

QLayout* LimiterView::makeToolbar()
{
    m_unblock->setToolTip(tr("Reset this user in every known limiter that blocks them"));
    m_send->setToolTip(tr("Send one request through the limiter. It counts against this subject."));
    m_reset->setToolTip(tr("Restore this subject's full limit in this limiter."));
    headerTools().setLayout(row({m_unblock}));
    m_unblock->setVisible(!context().source.isGuided);
    connect(m_unblock, &QPushButton::clicked, this, &LimiterView::unblock);
    connect(m_send, &QPushButton::clicked, this, &LimiterView::send);
    connect(m_reset, &QPushButton::clicked, this, &LimiterView::reset);
    return context().source.isSandbox ? row({m_send, m_reset, {m_ruleBar, 1}})
                                      : row({m_reset, m_send, {m_ruleBar, 1}});
}

bool LimiterView::isSettled() const
{
    return KeyView::isSettled() && currentPane().isSettled();
}

void LimiterView::keyOpened()
{
    m_suggestedWindow.reset();
    m_planningReset.cancel();
    m_otherLimits.clear();
    const bool isPlainSet = !facts().limiter;
    m_send->setVisible(isPlainSet);
    guard().protect({m_reset}, {isPlainSet ? AclAction::RemoveMembers : AclAction::ResetLimiter});
    if (!isPlainSet) {
        m_tabs->setCurrentIndex(0);
    }
    for (int tab = 1; tab < m_tabs->count(); ++tab) {
        m_tabs->setTabVisible(tab, isPlainSet);
    }
    m_requestLane.setNamesRequests(isPlainSet);
    arrangeLanes();
    adoptStoredRule(true);
}

void LimiterView::factsUpdated(const KeyFacts& before)
{
    if (before.limiter != facts().limiter) {
        keyOpened();
    } else if (KnownRule::of(before.pattern) != KnownRule::of(facts().pattern)) {
        adoptStoredRule(false);
    } else {
        updatePanes();
    }
    if (!facts().limiter) {
        m_canvas->setExtent(facts().extent);
    }
}

void LimiterView::resizeEvent(QResizeEvent* /*event*/)
{
    arrangeLanes();
}

void LimiterView::arrangeLanes()
{
    const bool isLog = algorithmOf(facts()) == Algorithm::SlidingLog;
    QList<Lane*> lanes{&m_requestLane, isLog ? static_cast<Lane*>(&m_countLane) : &m_levelLane};
    if (height() >= roomyHeight && !facts().limiter) {
        lanes.append(&m_fixedLane);
    }
    m_requestLane.setWeight(isLog ? 2 : 1);
    m_canvas->setLanes(lanes);
}

void LimiterView::addPane(const QString& title, LimiterPane* pane)
{
    m_panes.append(pane);
    m_pages->addWidget(pane);
    m_tabs->addTab(title);
    if (QWidget* chart = pane->chart()) {
        m_charts->addWidget(chart);
    }
    connect(pane, &LimiterPane::changed, this, [this] {
        showAnswer();
        showDetails();
    });
}

LimiterPane& LimiterView::currentPane() const
{
    return *m_panes.at(m_tabs->currentIndex());
}

void LimiterView::showPane()
{
    QWidget* chart = currentPane().chart();
    m_pages->setCurrentWidget(&currentPane());
    m_charts->setCurrentWidget(chart != nullptr ? chart : m_canvas);
    m_viewButtons->setVisible(chart == nullptr);
    showAnswer();
    showDetails();
}

KeyFacts LimiterView::ruledFacts() const
{
    KeyFacts ruled = facts();
    m_rule.applyTo(ruled.pattern);
    return ruled;
}

std::optional<LimiterKey> LimiterView::target() const
{
    return m_trace.rule() && !facts().limiter ? std::optional(LimiterKey{facts(), *m_trace.rule()})
                                              : std::nullopt;
}

Task<LimiterView::Reading> LimiterView::read()
{
    Reading reading;
    if (!m_rule.window && !facts().limiter) {
        reading.suggestedWindow = co_await suggestWindow(session(), facts());
    }
    if (now()) {
        reading.quota = co_await readQuota(session(), ruledFacts(), LimiterTrace::maxRequests);
    }
    co_return reading;
}

Task<UserLimits> LimiterView::readOtherLimiters()
{
    const health::Overview& overview = context().overview;
    const std::optional<QByteArray> ownId = overview.subjectIdOf(facts());
    QList<KeyFacts> others = overview.limiterExamples();
    others.removeIf([&](const KeyFacts& example) { return overview.subjectIdOf(example) == ownId; });
    if (others.isEmpty() || !facts().codec.isTime()) {
        co_return UserLimits();
    }
    const KeyFacts own = facts();
    UserLimits user = co_await probeLimiters(session(), userIdOf(session().patterns, own), others);
    const QByteArray ownSubject = own.limiter ? own.limiter->subject : user.id;
    user.limits.removeIf([&](const UserLimit& limit) {
        const bool isOtherEndpoint =
            ownSubject != user.id && limit.subject != user.id && limit.subject != ownSubject;
        return isOtherEndpoint ||
               (own.limiter ? limit.facts.limiter == own.limiter : limit.facts.key == own.key);
    });
    co_return user;
}

void LimiterView::adoptStoredRule(bool isNewKey)
{
    const KnownRule stored = KnownRule::of(facts().pattern);
    const Result<Done> checked = stored.check(facts().codec);
    m_ruleProblem = checked ? std::nullopt : std::optional(checked.error());
    // The rule that the user just saved comes back here, possibly while they are typing another.
    if (isNewKey || stored != m_rule) {
        m_glob = subjectGlobOf(session().patterns, facts());
        m_ruleBar->present(facts(), m_glob);
        useRule(checked ? stored : KnownRule());
    }
}

void LimiterView::useRule(const KnownRule& rule)
{
    m_rule = rule;
    m_trace.restart(rule.limit && rule.window
                        ? valueOf(LimiterRule::make(*rule.limit, *rule.window, facts().codec))
                        : std::nullopt);
    m_decision.reset();
    m_countLane.setSubtitle(rule.limit ? tr("limit %1").arg(compactCountText(*rule.limit)) : QString());
    m_levelLane.describe(algorithmOf(facts()), rule.capacity(algorithmOf(facts())), rule.width());
    m_canvas->reset(facts().codec);
    m_canvas->setExtent(facts().extent);
    frameWindow();
    updatePanes();
    m_poller.restart(Origin::Routine);
}

void LimiterView::updatePanes()
{
    SubjectQuery query{m_glob, m_rule, facts().codec};
    if (facts().limiter) {
        query.type = facts().limiter->layout.type();
    }
    m_subjects->setQuery(now() && !m_ruleProblem ? std::optional(query) : std::nullopt, facts());
    for (LimiterPane* pane : std::as_const(m_panes)) {
        if (pane != m_subjects) {
            pane->setTarget(target());
        }
    }
}

void LimiterView::frameWindow()
{
    const ScoreCodec codec = facts().codec;
    const Algorithm algorithm = algorithmOf(facts());
    const Quota quota = m_trace.quota().value_or(Quota());
    const double clearing = quota.clearsAt.value_or(quota.now) - quota.now;
    const double ahead = std::isfinite(clearing) ? clearing : 0;
    const double width = m_rule.width(codec).value_or(
        ahead > 0 ? std::max(ahead, 1000.0) : std::max(60 * codec.unitsPerSecond(), 60.0));
    double before = windowsBeforeNow * width;
    double after = windowsAfterNow * width;
    if (algorithm != Algorithm::SlidingLog) {
        const double remembered = algorithm == Algorithm::SlidingCounter ? 2 * width : width;
        after = 1.1 * std::max(remembered, ahead);
        before = std::max(hasBurst(algorithm) ? 0 : 1.05 * remembered, after / 2);
    }
    if (facts().limiter && now()) {
        m_canvas->setExtent(ScoreRange{*now() - before, *now() + after});
    }
    m_canvas->showAroundNow(before, after);
}

bool LimiterView::saveTypedRule()
{
    const Result<RuleBar::Choice> choice = m_ruleBar->read(facts());
    if (!choice) {
        notice().showMessage(choice.error());
        return false;
    }
    if (choice->rule == m_rule && choice->glob == m_glob) {
        m_ruleBar->markSaved();
        return true;
    }
    notice().hide();
    m_ruleBar->markSaved();
    m_ruleProblem.reset();
    m_glob = choice->glob;
    if (choice->rule == m_rule) {
        updatePanes();
    } else {
        useRule(choice->rule);
    }
    const Result<Done> saved = session().patterns.choose(choice->glob, [&](Pattern& pattern) {
        choice->rule.applyTo(pattern);
        // Whoever gives a counter a limit says that it is a limiter.
        if (facts().limiter && facts().roleIsGuess()) {
            pattern.algorithm = algorithmOf(facts());
        }
    });
    if (!saved) {
        notice().showMessage(Tone::Warning,
                             tr("This setting was not saved, and applies only until you quit."),
                             saved.error().message());
    }
    return true;
}

void LimiterView::showReading(const Result<Reading>& reading)
{
    if (!reading) {
        showReadProblem(reading.error());
        return;
    }
    if (reading->quota) {
        const std::optional<Quota> before = m_trace.quota();
        const Quota& quota = *reading->quota;
        m_trace.observe(quota);
        // A block can outlast the window many times over.
        const bool isNewBlock =
            quota.isThrottled() && (!before || quota.nextAllowed > before->nextAllowed.value_or(0) + 2000);
        if (!quota.log && (!before || (isNewBlock && m_canvas->isFollowing()))) {
            frameWindow();
        }
    }
    if (reading->suggestedWindow && !m_suggestedWindow) {
        m_suggestedWindow = reading->suggestedWindow;
        m_ruleBar->suggest(*m_suggestedWindow);
    }
    const bool isShort =
        m_rule.width(facts().codec).value_or(infiniteScore) < facts().codec.lengthOf(minWindowForSlowPoll);
    m_poller.setInterval(m_canvas->isFollowing() || isShort ? fastPollInterval : slowPollInterval);
    m_canvas->advance();
    showAnswer();
    showDetails();
}

} // namespace scoreline::views
