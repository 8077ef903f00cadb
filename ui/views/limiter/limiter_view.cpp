#include "ui/views/limiter/limiter_view.h"

#include "models/base/values/number_text.h"
#include "models/limiters/rule_hints.h"
#include "ui/kit/widgets/form_dialog.h"
#include "ui/kit/widgets/progress_strip.h"
#include "ui/views/limiter/compare_pane.h"
#include "ui/views/limiter/limiter_text.h"
#include "ui/views/limiter/request_pane.h"
#include "ui/views/limiter/rule_bar.h"
#include "ui/views/limiter/subject_pane.h"
#include "ui/views/limiter/traffic_pane.h"
#include "ui/views/limiter/what_if_pane.h"

#include <QStackedWidget>
#include <QTabBar>

namespace scoreline::views {

using namespace limiters;
using namespace history;

namespace {

constexpr std::chrono::milliseconds fastPollInterval = 500ms;
constexpr std::chrono::milliseconds slowPollInterval = 1s;
/// With a shorter window, requests could be added and pruned between two reads at the slower interval.
constexpr Duration minWindowForSlowPoll = 5s;
constexpr double windowsBeforeNow = 1.5;
constexpr double windowsAfterNow = 0.55;
/// Below this height, the fixed-window lane is hidden.
constexpr int roomyHeight = 560;

} // namespace

LimiterView::LimiterView(ViewContext& context)
    : KeyView(context), m_requestLane(m_trace), m_countLane(m_trace), m_fixedLane(m_trace),
      m_canvas(new TimelineCanvas(session(), {&m_requestLane, &m_countLane})),
      m_viewButtons(makeViewButtons(*m_canvas)), m_ruleBar(new RuleBar), m_charts(new QStackedWidget),
      m_tabs(new QTabBar), m_pages(new QStackedWidget), m_subjects(new SubjectPane(session())),
      m_traffic(new TrafficPane), m_compare(new ComparePane), m_changes(*this),
      m_poller(
          fastPollInterval, [this] { return read(); },
          [this](const Result<Reading>& reading) { showReading(reading); })
{
    addPoller(m_poller);
    m_canvas->useRelativeAxis();
    m_canvas->showMinimap(false);
    m_charts->addWidget(m_canvas);
    setNames(m_tabs, "windowPanes", tr("Rate limiter details"));
    addPane(tr("Subjects"), m_subjects);
    addPane(tr("Requests"), new RequestPane(session(), *m_canvas, m_trace));
    addPane(tr("Traffic"), m_traffic);
    addPane(tr("Compare"), m_compare);
    addPane(tr("What if"), new WhatIfPane(session()));

    QPushButton* sendButton = button("send", tr("Send request"), "primary");
    QPushButton* resetButton = button("reset", tr("Reset key…"));
    sendButton->setToolTip(tr("Send one request through the limiter. It counts against this subject."));
    m_canvas->setAccessibleName(tr("The requests over time, and how many are in the window"));
    resetButton->setToolTip(tr("Remove this subject's requests to restore its full limit."));
    QHBoxLayout* toolbar = row({sendButton, resetButton, {m_ruleBar, 1}});
    QSizePolicy keepsItsRoom = m_viewButtons->sizePolicy();
    keepsItsRoom.setRetainSizeWhenHidden(true);
    m_viewButtons->setSizePolicy(keepsItsRoom);
    // Only the stretch factors divide the height, so that the tabs stay in place when the pane changes.
    m_pages->setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Ignored);
    m_pages->setMinimumHeight(m_pages->minimumSizeHint().height());
    content().setSpacing(6);
    content().addLayout(toolbar);
    guard().protect({sendButton, &m_traffic->form().startButton()}, {AclAction::SendRequests});
    guard().protect({resetButton}, {AclAction::RemoveMembers});
    guard().protect({&m_compare->form().startButton()}, {AclAction::CompareLimiters});
    setTimeline(m_canvas);
    addItems(content(), {&guard(), &notice(), new ProgressStrip(runner())});
    // Wrapped in rows; otherwise Qt omits their minimum heights from the view's once the banner wraps.
    addItems(content(), {{row({m_charts}), 4}, row({m_tabs, nullptr, m_viewButtons}), {row({m_pages}), 3}});

    connect(sendButton, &QPushButton::clicked, this, &LimiterView::send);
    connect(resetButton, &QPushButton::clicked, this, &LimiterView::reset);
    connect(m_ruleBar, &RuleBar::finished, this, [this] {
        if (m_ruleBar->hasEdits()) {
            saveTypedRule();
        }
    });
    connect(m_tabs, &QTabBar::currentChanged, this, &LimiterView::showPane);
    connect(m_subjects, &SubjectPane::subjectPicked, this, [this](const QByteArray& key) {
        if (key != facts().key) {
            emit keyWanted(key);
        }
    });
    connect(&m_traffic->form(), &TrafficForm::submitted, this, &LimiterView::askToSendTraffic);
    connect(&m_compare->form(), &TrafficForm::submitted, this, &LimiterView::compare);
    connect(&m_changes, &ChangePreviewer::ended, this, [this] {
        // Clear the trace, because its requests were removed, not pruned.
        useRule(std::optional(m_trace.rule()));
        currentPane().refresh();
    });
    connect(&session().clock, &Clock::changed, this, [this] {
        currentPane().refresh();
        // Reframe only if now is out of view: the timeline must not move while the user drags the now marker.
        if (now() && !m_canvas->scene().view.contains(*now())) {
            frameWindow();
        }
    });
}

bool LimiterView::isSettled() const
{
    return KeyView::isSettled() && currentPane().isSettled();
}

void LimiterView::keyOpened()
{
    m_trace.restart(std::nullopt);
    m_suggestedWindow.reset();
    m_planningReset.cancel();
    adoptStoredRule();
}

void LimiterView::factsUpdated(const KeyFacts& before)
{
    m_canvas->setExtent(facts().extent);
    if (before.pattern.limit != facts().pattern.limit || before.pattern.window != facts().pattern.window) {
        adoptStoredRule();
    } else if (m_trace.rule()) {
        updatePanes();
    }
}

void LimiterView::resizeEvent(QResizeEvent* /*event*/)
{
    QList<Lane*> lanes{&m_requestLane, &m_countLane};
    if (height() >= roomyHeight) {
        lanes.append(&m_fixedLane);
    }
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

std::optional<LimiterKey> LimiterView::target() const
{
    return m_trace.rule() ? std::optional(LimiterKey{facts(), *m_trace.rule()}) : std::nullopt;
}

Task<LimiterView::Reading> LimiterView::read()
{
    Reading reading;
    if (!m_trace.rule()) {
        reading.suggestedWindow = co_await suggestWindow(session(), facts());
    } else if (now()) {
        reading.status = co_await readLimiter(session(), facts(), *m_trace.rule(), LimiterTrace::maxRequests);
    }
    co_return reading;
}

void LimiterView::adoptStoredRule()
{
    const Pattern& pattern = facts().pattern;
    std::optional<LimiterRule> rule;
    m_ruleProblem.reset();
    if (pattern.limit && pattern.window) {
        const Result<LimiterRule> made = LimiterRule::make(*pattern.limit, *pattern.window, facts().codec);
        rule = valueOf(made);
        m_ruleProblem = made ? std::nullopt : std::optional(made.error());
    }
    // The rule that the user just saved comes back here, possibly while they are typing another.
    if (!rule || rule != m_trace.rule()) {
        m_glob = subjectGlobOf(session().patterns, facts());
        m_ruleBar->present(facts(), m_glob);
        useRule(rule);
    }
}

void LimiterView::useRule(const std::optional<LimiterRule>& rule)
{
    m_trace.restart(rule);
    m_decision.reset();
    m_countLane.setSubtitle(rule ? tr("limit %1").arg(compactCountText(rule->limit)) : QString());
    m_canvas->reset(facts().codec);
    m_canvas->setExtent(facts().extent);
    frameWindow();
    updatePanes();
    m_poller.restart(Origin::Routine);
}

void LimiterView::updatePanes()
{
    m_subjects->setGlob(m_glob);
    for (LimiterPane* pane : std::as_const(m_panes)) {
        pane->setTarget(target());
    }
}

void LimiterView::frameWindow()
{
    const double width =
        m_trace.rule() ? m_trace.rule()->width : std::max(60 * facts().codec.unitsPerSecond(), 60.0);
    m_canvas->showAroundNow(windowsBeforeNow * width, windowsAfterNow * width);
}

bool LimiterView::saveTypedRule()
{
    const Result<RuleBar::Choice> choice = m_ruleBar->read(facts());
    if (!choice) {
        notice().showMessage(choice.error());
        return false;
    }
    if (choice->rule == m_trace.rule() && choice->glob == m_glob) {
        m_ruleBar->markSaved();
        return true;
    }
    notice().hide();
    m_ruleBar->markSaved();
    m_ruleProblem.reset();
    m_glob = choice->glob;
    if (choice->rule == m_trace.rule()) {
        updatePanes();
    } else {
        useRule(choice->rule);
    }
    const Result<Done> saved = session().patterns.choose(choice->glob, [&](Pattern& pattern) {
        pattern.limit = choice->rule.limit;
        pattern.window = choice->rule.window;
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
    if (reading->status) {
        m_trace.observe(*reading->status);
    }
    if (reading->suggestedWindow && !m_suggestedWindow) {
        m_suggestedWindow = reading->suggestedWindow;
        m_ruleBar->suggest(*m_suggestedWindow);
    }
    const bool isShort =
        m_trace.rule() && m_trace.rule()->width < facts().codec.lengthOf(minWindowForSlowPoll);
    m_poller.setInterval(m_canvas->isFollowing() || isShort ? fastPollInterval : slowPollInterval);
    m_canvas->advance();
    showAnswer();
    showDetails();
}

void LimiterView::showAnswer()
{
    const auto showMessage = [this](const PaneSummary& answer) {
        banner().showMessage(answer.tone, answer.headline, answer.detail);
    };
    const std::optional<PaneSummary> ofPane = currentPane().answer();
    if (ofPane) {
        showMessage(*ofPane);
    } else if (!now()) {
        promptForManualClock();
    } else if (m_ruleProblem) {
        banner().showMessage(*m_ruleProblem);
    } else if (!m_trace.rule()) {
        showMessage(ruleQuestion(facts().codec, m_suggestedWindow));
    } else if (m_trace.status()) {
        PaneSummary answer =
            usageSummary(*target(), subjectName(facts().key, m_glob), m_trace.status()->usage);
        if (m_trace.status()->inOtherUnits > 0) {
            answer.tone = Tone::Warning;
            answer.detail += u' ' + otherUnitsNote(*m_trace.status(), facts().codec);
        }
        showMessage(answer);
    }
}

void LimiterView::showDetails()
{
    if (const std::optional<Details> ofPane = currentPane().details()) {
        inspector().present(*ofPane);
        return;
    }
    Details details(tr("Last decision"));
    if (m_decision && target()) {
        addDecisionSteps(details, *m_decision, *target());
    } else {
        details.paragraph(
            tr("Send a request to see the limiter's steps: prune, count, decide, record and expire."));
    }
    details.heading(tr("All five steps run as one script"))
        .link("readScript",
              {tr("View window/admit.lua"),
               [this] { showSource(this, "window/admit.lua", QString::fromUtf8(admitScript().source())); }});
    describeKeyIn(details);
    if (m_trace.status()) {
        addLimiterFacts(details, *m_trace.status(), *target());
    }
    inspector().present(details);
}

} // namespace scoreline::views
