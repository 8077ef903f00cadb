#include "ui/views/history/look_back_view.h"

#include "models/base/values/number_text.h"
#include "models/base/values/time_text.h"
#include "models/history/watcher.h"
#include "ui/kit/view/simulation_note.h"
#include "ui/kit/widgets/flow_layout.h"
#include "ui/views/history/history_charts.h"
#include "ui/views/history/span_buttons.h"
#include "ui/views/history/watch_control.h"

namespace scoreline::views {

using namespace history;

namespace {

constexpr double fitMargin = 0.04;
constexpr double maxSlack = 4;

void widen(std::optional<ScoreRange>& range, ScoreRange part)
{
    range = range ? ScoreRange{std::min(range->from, part.from), std::max(range->to, part.to)} : part;
}

QString momentText(Instant time, Instant now)
{
    return now - time < 12h ? zonedTimeText(time)
                            : toDateTime(time).toString("MMM d, ") + zonedTimeText(time);
}

} // namespace

LookBackView::LookBackView(ViewContext& context)
    : KeyView(context), m_then(tr("Then"), tr("then")), m_now(tr("Now"), {}),
      m_canvas(new TimelineCanvas(session(), {&m_then, &m_now})),
      m_charts(new HistoryCharts(context.history, session(), QBoxLayout::LeftToRight)),
      m_watch(new WatchControl(context.history, notice())),
      m_pastPoller(
          5s,
          [this] { return this->context().history.store().readShapes(facts().key, m_charts->range().first); },
          [this](const Result<QList<Shape>>& stored) { takeShapes(stored); }),
      m_presentPoller(
          KeyHistory::interval, [this] { return readShape(session(), facts().key, facts().codec); },
          [this](const Result<Shape>& shape) { takePresent(shape); })
{
    addPoller(m_pastPoller);
    addPoller(m_presentPoller);
    m_canvas->showMinimap(false);
    m_charts->allow(HistoryCharts::Gesture::PickMoment);
    m_charts->setMaximumHeight(210);
    QPushButton* fitButton = button("fit", tr("Fit"));
    fitButton->setToolTip(tr("Show the whole set (F)"));
    QList<QWidget*> tools = spanButtons(*m_charts);
    content().addWidget(&notice());
    setTimeline(m_canvas);
    addItems(
        content(),
        {{m_canvas, 3}, new FlowLayout(tools << nullptr << fitButton << m_watch->makeChip()), {m_charts, 2}});
    setFocusProxy(m_charts);
    addItems(content(), simulationNote(context));

    connect(fitButton, &QPushButton::clicked, this, [this] {
        m_fitted.reset();
        fit();
    });
    connect(m_charts, &HistoryCharts::plotted, this, [this] { m_pastPoller.readSoon(); });
    connect(m_charts, &HistoryCharts::stepped, this, &LookBackView::step);
    connect(m_charts, &HistoryCharts::momentPicked, this, [this](Instant time) {
        m_moment = time;
        showShapes();
    });
}

bool LookBackView::isSettled() const
{
    return KeyView::isSettled() && !m_charts->isLoading() && context().history.watcher().hasReadList();
}

void LookBackView::keyOpened()
{
    m_shapes.clear();
    m_moment.reset();
    m_problem.reset();
    m_fitted.reset();
    m_canvas->showStatic(facts().codec, facts().extent);
    m_then.show(std::nullopt, tr("Reading…"));
    m_now.show(std::nullopt, tr("Reading…"));
}

void LookBackView::takeShapes(const Result<QList<Shape>>& stored)
{
    m_problem = stored ? std::nullopt : std::optional(stored.error());
    m_shapes = stored.value_or(QList<Shape>());
    const Instant end = m_charts->range().second;
    m_shapes.removeIf([&](const Shape& shape) { return m_charts->isZoomed() && shape.time > end; });
    for (Shape& shape : m_shapes) {
        // Use the current unit: correcting it does not change the stored scores.
        shape.codec = facts().codec;
    }
    m_charts->setPlannedMaximum(facts().pattern.maxMembers);
    m_charts->setMeasures(m_charts->hasValuesOf(Measure::Overdue) ? QList{Measure::Members, Measure::Overdue}
                                                                  : QList{Measure::Members});
    showShapes();
}

void LookBackView::takePresent(const Result<Shape>& shape)
{
    if (shape) {
        m_now.show(*shape, {});
    } else if (shape.error().kind != ErrorKind::Unreachable) {
        m_now.show(std::nullopt, tr("Unknown. %1").arg(shape.error().cause));
    }
    showShapes();
}

qsizetype LookBackView::chosenIndex() const
{
    const Instant wanted = m_moment.value_or(m_shapes.first().time);
    return std::min_element(m_shapes.begin(), m_shapes.end(),
                            [&](const Shape& a, const Shape& b) {
                                return std::chrono::abs(a.time - wanted) < std::chrono::abs(b.time - wanted);
                            }) -
           m_shapes.begin();
}

void LookBackView::step(int steps)
{
    if (!m_shapes.isEmpty()) {
        m_moment = m_shapes.at(std::clamp<qsizetype>(chosenIndex() + steps, 0, m_shapes.size() - 1)).time;
        showShapes();
    }
}

void LookBackView::showShapes()
{
    const std::optional<Shape> then =
        m_shapes.isEmpty() ? std::nullopt : std::optional(m_shapes.at(chosenIndex()));
    m_then.show(then, tr("No snapshot in this time range."));
    m_charts->setMoment(then ? std::optional(then->time) : std::nullopt);
    const double fullest = std::max(m_then.highestDensity(), m_now.highestDensity());
    for (ShapeLane* lane : {&m_then, &m_now}) {
        lane->setFullDensity(fullest > 0 ? fullest : 1);
        lane->setPastIsOverdue(hasDeadlines(facts()));
    }
    fit();
    m_canvas->update();
    describe();
}

void LookBackView::fit()
{
    // Include both moments and both sets, so that a backlog can be compared with the elapsed time.
    std::optional<ScoreRange> extent;
    for (const std::optional<Shape>& shape : {m_then.shape(), m_now.shape()}) {
        if (shape && !shape->counts.isEmpty()) {
            widen(extent, shape->range());
        }
        if (shape && shape->now()) {
            widen(extent, {*shape->now(), *shape->now()});
        }
    }
    m_canvas->setExtent(extent);
    if (!extent || (m_fitted && m_fitted != m_canvas->scene().view)) {
        return;
    }
    const double margin = std::max(extent->width() * fitMargin, 10 * facts().codec.unitsPerSecond());
    // Keep the axis still during a drag, as long as it still fits.
    const bool stillFits = m_fitted && m_fitted->contains(extent->from) && m_fitted->contains(extent->to) &&
                           m_fitted->width() < maxSlack * (extent->width() + 2 * margin);
    if (!stillFits) {
        m_canvas->showRange({extent->from - margin, extent->to + margin});
        m_fitted = m_canvas->scene().view;
    }
}

void LookBackView::describe()
{
    showAnswer();
    Details details(tr("Look back"));
    if (const std::optional<Shape>& then = m_then.shape()) {
        describeShape(details, tr("Then"), *then);
    }
    if (const std::optional<Shape>& present = m_now.shape()) {
        describeShape(details, tr("Now"), *present);
    }
    details.heading(tr("How to use it"))
        .paragraph(
            tr("Drag along a chart, or click it and use the arrow keys. Both lanes have the same scale."))
        .paragraph(tr("Snapshots of a watched key store counts by score, never members. Older ones are "
                      "thinned, keeping the largest in each interval."))
        .fact(tr("Snapshots"), countText(m_shapes.size()));
    inspector().present(details);
}

void LookBackView::showAnswer()
{
    const Watcher& watcher = context().history.watcher();
    const std::optional<Shape>& then = m_then.shape();
    const std::optional<Shape>& present = m_now.shape();
    const auto sizeText = [this](const Shape& shape) {
        return hasDeadlines(facts())
                   ? tr("%1, %2 overdue").arg(membersText(shape.members()), countText(shape.past))
                   : membersText(shape.members());
    };
    if (m_problem) {
        banner().showMessage(*m_problem);
    } else if (then) {
        const Instant now = session().clock.runningTime();
        banner().showMessage(Tone::Neutral,
                             tr("At %1, %2 ago, it held %3.")
                                 .arg(momentText(then->time, now),
                                      durationText(std::chrono::ceil<std::chrono::seconds>(now - then->time)),
                                      sizeText(*then)),
                             present ? tr("Now it holds %1.").arg(sizeText(*present)) : QString());
    } else if (!watcher.covers(facts().key)) {
        banner().showMessage(Tone::Neutral, tr("This key has no snapshots to show."),
                             tr("Score snapshots are saved only for watched keys."),
                             {tr("Watch this key"), [this] { m_watch->setWatched({facts().key}, true); }});
    } else if (!watcher.isAllowed("ZCOUNT")) {
        banner().showMessage(Tone::Warning, tr("This key's score distribution is unknown."),
                             tr("Counting it needs the ACL rule +zcount."));
    } else {
        banner().showMessage(Tone::Neutral, tr("There are no snapshots in this time range yet."),
                             watcher.caveats().join(u' '));
    }
}

void LookBackView::describeShape(Details& details, const QString& heading, const Shape& shape) const
{
    details.heading(heading)
        .fact(tr("Time"), momentText(shape.time, session().clock.runningTime()))
        .fact(tr("Members"), countText(shape.members()));
    if (shape.now()) {
        details.fact(hasDeadlines(facts()) ? tr("Overdue") : tr("In the past"), countText(shape.past));
    }
    if (!shape.counts.isEmpty()) {
        details.fact(tr("Bar width"), shape.codec.lengthText(shape.step));
    }
}

} // namespace scoreline::views
