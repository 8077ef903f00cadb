#include "ui/views/rate_window/rate_window_view.h"

#include "models/base/values/number_text.h"
#include "models/limiters/rule_hints.h"
#include "ui/kit/timeline/timeline_canvas.h"
#include "ui/kit/view/action_guard.h"
#include "ui/kit/widgets/form_dialog.h"
#include "ui/kit/widgets/progress_row.h"
#include "ui/views/rate_window/compare_pane.h"
#include "ui/views/rate_window/request_pane.h"
#include "ui/views/rate_window/rule_bar.h"
#include "ui/views/rate_window/subject_pane.h"
#include "ui/views/rate_window/traffic_pane.h"
#include "ui/views/rate_window/what_if_pane.h"
#include "ui/views/rate_window/window_words.h"

#include <QStackedWidget>
#include <QTabBar>

namespace scoreline::views {

using namespace limiters;
using namespace history;

namespace {

using namespace std::chrono_literals;

constexpr std::chrono::milliseconds quickRest = 500ms;
constexpr std::chrono::milliseconds stillRest = 1s;
/// In a shorter window, requests could come and go between two readings of a still picture.
constexpr Duration shortestWindowForStillRest = 5s;
constexpr double windowsBeforeNow = 1.5;
constexpr double windowsAfterNow = 0.55;
/// A lower view leaves the fixed window's lane out.
constexpr int roomyHeight = 560;

} // namespace

RateWindowView::RateWindowView(const ViewContext& context)
    : KeyView(context), m_requestLane(m_trace), m_countLane(m_trace), m_fixedLane(m_trace),
      m_canvas(new TimelineCanvas(session(), {&m_requestLane, &m_countLane})),
      m_viewButtons(makeViewButtons(*m_canvas)), m_ruleBar(new RuleBar),
      m_progress(new ProgressRow(tr("Requests sent"))), m_pictures(new QStackedWidget), m_tabs(new QTabBar),
      m_pages(new QStackedWidget), m_subjects(new SubjectPane(session())), m_traffic(new TrafficPane),
      m_compare(new ComparePane), m_poller(
                                      quickRest, [this] { return read(); },
                                      [this](const Result<Reading>& reading) { showReading(reading); })
{
    addPoller(m_poller);
    m_canvas->useRelativeAxis();
    m_canvas->showMinimap(false);
    m_pictures->addWidget(m_canvas);
    m_tabs->setObjectName("windowPanes");
    m_tabs->setAccessibleName(tr("More about this rate window"));
    addPane(tr("Subjects"), m_subjects);
    addPane(tr("Requests"), new RequestPane(session(), *m_canvas, m_trace));
    addPane(tr("Traffic"), m_traffic);
    addPane(tr("Compare"), m_compare);
    addPane(tr("What if"), new WhatIfPane(session()));

    QPushButton* sendButton = button("send", tr("Send request"), "primary");
    QPushButton* resetButton = button("reset", tr("Reset key…"));
    sendButton->setToolTip(tr("Send one request through the limiter. It counts against this subject."));
    m_canvas->setAccessibleName(tr("The requests over time, and how many are in the window"));
    resetButton->setToolTip(tr("Remove this subject's requests, so that it has its whole limit again."));
    QHBoxLayout* toolbar = row({sendButton, resetButton, m_ruleBar});
    toolbar->setStretchFactor(m_ruleBar, 1);
    QSizePolicy keepsItsRoom = m_viewButtons->sizePolicy();
    keepsItsRoom.setRetainSizeWhenHidden(true);
    m_viewButtons->setSizePolicy(keepsItsRoom);
    // Only the stretch shares out the height, so that the tabs stay in place whichever pane is chosen.
    m_pages->setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Ignored);
    m_pages->setMinimumHeight(m_pages->minimumSizeHint().height());
    content().setSpacing(6);
    content().addLayout(toolbar);
    auto* guard = new ActionGuard(*this, context);
    guard->assign("send sendTraffic", {Deed::SendRequests});
    guard->assign("reset", {Deed::RemoveMembers});
    guard->assign("compare", {Deed::CompareLimiters});
    content().addWidget(guard);
    content().addWidget(&notice());
    content().addWidget(m_progress);
    // In rows, or Qt would leave their least heights out of the view's, once the banner wraps.
    content().addLayout(row({m_pictures}), 4);
    content().addLayout(row({m_tabs, nullptr, m_viewButtons}));
    content().addLayout(row({m_pages}), 3);

    connect(sendButton, &QPushButton::clicked, this, &RateWindowView::send);
    connect(resetButton, &QPushButton::clicked, this, &RateWindowView::reset);
    connect(m_ruleBar, &RuleBar::finished, this, [this] {
        if (m_ruleBar->hasNewChoice()) {
            takeTypedRule();
        }
    });
    connect(m_tabs, &QTabBar::currentChanged, this, &RateWindowView::showPane);
    connect(m_subjects, &SubjectPane::subjectPicked, this, [this](const QByteArray& key) {
        if (key != facts().key) {
            emit keyWanted(key);
        }
    });
    connect(&m_traffic->form(), &TrafficForm::submitted, this, &RateWindowView::askToSendTraffic);
    connect(&m_compare->form(), &TrafficForm::submitted, this, &RateWindowView::compare);
    connect(m_progress, &ProgressRow::advanced, this, &KeyView::workChanged);
    connect(&session().clock, &Clock::changed, this, [this] {
        currentPane().refresh();
        // A now that is dragged stays in sight, and the picture must not move under the pointer.
        if (now() && !m_canvas->scene().view.contains(*now())) {
            frameWindow();
        }
    });
}

bool RateWindowView::isSettled() const
{
    return KeyView::isSettled() && currentPane().isSettled();
}

void RateWindowView::keyOpened()
{
    m_trace.restart(std::nullopt);
    m_suggestedWindow.reset();
    m_planning.cancel();
    adoptStoredRule();
}

void RateWindowView::factsUpdated(const KeyFacts& before)
{
    m_canvas->setExtent(facts().extent);
    if (before.pattern.limit != facts().pattern.limit || before.pattern.window != facts().pattern.window) {
        adoptStoredRule();
    } else if (m_trace.rule()) {
        tellPanes();
    }
}

void RateWindowView::resizeEvent(QResizeEvent* /*event*/)
{
    QList<Lane*> lanes{&m_requestLane, &m_countLane};
    if (height() >= roomyHeight) {
        lanes.append(&m_fixedLane);
    }
    m_canvas->setLanes(lanes);
}

void RateWindowView::addPane(const QString& title, WindowPane* pane)
{
    m_panes.append(pane);
    m_pages->addWidget(pane);
    m_tabs->addTab(title);
    if (QWidget* picture = pane->picture()) {
        m_pictures->addWidget(picture);
    }
    connect(pane, &WindowPane::changed, this, [this] {
        showAnswer();
        showDetails();
    });
}

WindowPane& RateWindowView::currentPane() const
{
    return *m_panes.at(m_tabs->currentIndex());
}

void RateWindowView::showPane()
{
    QWidget* picture = currentPane().picture();
    m_pages->setCurrentWidget(&currentPane());
    m_pictures->setCurrentWidget(picture != nullptr ? picture : m_canvas);
    m_viewButtons->setVisible(picture == nullptr);
    showAnswer();
    showDetails();
}

std::optional<RuledKey> RateWindowView::target() const
{
    return m_trace.rule() ? std::optional(RuledKey{facts(), *m_trace.rule()}) : std::nullopt;
}

Task<RateWindowView::Reading> RateWindowView::read()
{
    Reading reading;
    if (!m_trace.rule()) {
        reading.suggestedWindow = co_await suggestWindow(session(), facts());
    } else if (now()) {
        reading.status = co_await readWindow(session(), facts(), *m_trace.rule(), WindowTrace::mostRequests);
    }
    co_return reading;
}

void RateWindowView::adoptStoredRule()
{
    const Pattern& pattern = facts().pattern;
    std::optional<WindowRule> rule;
    m_ruleProblem.reset();
    if (pattern.limit && pattern.window) {
        const Result<WindowRule> made = WindowRule::make(*pattern.limit, *pattern.window, facts().codec);
        rule = valueOf(made);
        m_ruleProblem = made ? std::nullopt : std::optional(made.error());
    }
    // The rule that the user has just typed comes back here, perhaps while they are typing the next.
    if (!rule || rule != m_trace.rule()) {
        m_glob = subjectGlobOf(session().patterns, facts());
        m_ruleBar->present(facts(), m_glob);
        useRule(rule);
    }
}

void RateWindowView::useRule(const std::optional<WindowRule>& rule)
{
    m_trace.restart(rule);
    m_decision.reset();
    m_countLane.setSubtitle(rule ? tr("limit %1").arg(compactCountText(rule->limit)) : QString());
    m_canvas->reset(facts().codec);
    m_canvas->setExtent(facts().extent);
    frameWindow();
    tellPanes();
    m_poller.restart(Origin::Routine);
}

void RateWindowView::tellPanes()
{
    m_subjects->setGlob(m_glob);
    for (WindowPane* pane : std::as_const(m_panes)) {
        pane->setTarget(target());
    }
}

void RateWindowView::frameWindow()
{
    const double width =
        m_trace.rule() ? m_trace.rule()->width : std::max(60 * facts().codec.unitsPerSecond(), 60.0);
    m_canvas->showAroundNow(windowsBeforeNow * width, windowsAfterNow * width);
}

bool RateWindowView::takeTypedRule()
{
    const Result<RuleBar::Choice> choice = m_ruleBar->read(facts());
    if (!choice) {
        notice().say(choice.error());
        return false;
    }
    if (choice->rule == m_trace.rule() && choice->glob == m_glob) {
        m_ruleBar->markTaken();
        return true;
    }
    notice().hide();
    m_ruleBar->markTaken();
    m_ruleProblem.reset();
    m_glob = choice->glob;
    if (choice->rule == m_trace.rule()) {
        tellPanes();
    } else {
        useRule(choice->rule);
    }
    const Result<Done> saved = session().patterns.choose(choice->glob, [&](Pattern& pattern) {
        pattern.limit = choice->rule.limit;
        pattern.window = choice->rule.window;
    });
    if (!saved) {
        notice().say(Tone::Warning, tr("This setting lasts until you quit."), saved.error().message());
    }
    return true;
}

void RateWindowView::showReading(const Result<Reading>& reading)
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
        m_trace.rule() && m_trace.rule()->width < facts().codec.lengthOf(shortestWindowForStillRest);
    m_poller.setInterval(m_canvas->isFollowing() || isShort ? quickRest : stillRest);
    m_canvas->advance();
    showAnswer();
    showDetails();
}

void RateWindowView::showAnswer()
{
    const auto say = [this](const PaneAnswer& answer) {
        banner().say(answer.tone, answer.headline, answer.detail);
    };
    const std::optional<PaneAnswer> ofPane = currentPane().answer();
    if (ofPane) {
        say(*ofPane);
    } else if (!now()) {
        askForNow();
    } else if (m_ruleProblem) {
        banner().say(*m_ruleProblem);
    } else if (!m_trace.rule()) {
        say(ruleQuestion(facts().codec, m_suggestedWindow));
    } else if (m_trace.status()) {
        PaneAnswer answer = usageAnswer(*target(), subjectName(facts().key, m_glob), m_trace.status()->usage);
        if (m_trace.status()->inOtherUnits > 0) {
            answer.tone = Tone::Warning;
            answer.detail += u' ' + otherUnitsNote(*m_trace.status(), facts().codec);
        }
        say(answer);
    }
}

void RateWindowView::showDetails()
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
            tr("Send a request to see how it is pruned, counted, decided, recorded and expired."));
    }
    details.heading(tr("All five steps run as one script"))
        .link("readScript",
              {tr("Read window/admit.lua"),
               [this] { showSource(this, "window/admit.lua", QString::fromUtf8(admitScript().source())); }});
    describeKeyIn(details);
    if (m_trace.status()) {
        addWindowFacts(details, *m_trace.status(), *target());
    }
    inspector().present(details);
}

} // namespace scoreline::views
