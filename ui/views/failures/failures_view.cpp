#include "ui/views/failures/failures_view.h"

#include "models/base/values/number_text.h"
#include "models/base/values/time_text.h"
#include "ui/kit/view/score_cells.h"
#include "ui/kit/widgets/progress_strip.h"

namespace scoreline::views {

using namespace queues;

namespace {

enum GroupColumn { GroupError, GroupJobs, GroupFirst, GroupLast, GroupRetry };

constexpr int groupRowsShown = 4;
constexpr int widthForAllGroupColumns = 660;
/// More failed jobs than this are read again only on request.
constexpr qint64 maxJobsRefreshed = 3000;
constexpr std::chrono::seconds regroupInterval{5};
/// The earliest failures may lie so far back that they would squeeze the rest into one column.
constexpr double earlyShare = 0.01;

/// The row of the errors beyond the limit has no key.
QByteArray rowIdOf(const ErrorGroup& group)
{
    return group.isRest ? "rest" : "error " + group.error.key();
}

std::optional<QByteArray> errorKeyIn(const QByteArray& rowId)
{
    return rowId.startsWith("error ") ? std::optional(rowId.sliced(rowId.indexOf(' ') + 1)) : std::nullopt;
}

} // namespace

FailuresView::FailuresView(ViewContext& context)
    : QueueView(context), m_canvas(new TimelineCanvas(session(), {&m_lane})),
      m_table(new RowTable("errors", tr("Errors"),
                           {{tr("Error")},
                            {tr("Jobs"), 72, true},
                            {tr("First"), 104},
                            {tr("Last"), 104},
                            {tr("Action"), 72}})),
      m_find(lineEdit("findFailure", tr("Search the failed jobs"), tr("Search id, payload or error"))),
      m_allErrors(button("allErrors", tr("All errors"), "link")),
      m_matches(new MatchList(*this, actions(), {{m_find, 100}, m_allErrors})),
      m_inspector(*this, std::bind_front(&JobActions::addButtons, &actions()),
                  [this] { return overviewDetails(); })
{
    addPoller(m_inspector.poller());
    setTimeline(m_canvas);
    setFocusProxy(m_find);
    guard().protect(m_matches->actionButtons(), {AclAction::ChangeLibraryJobs});
    m_canvas->setAccessibleName(tr("Failures over time, stacked by their error"));
    m_canvas->showMinimap(false);
    m_find->setMaximumWidth(260);
    m_find->setToolTip(tr("Press Enter to search. Drag over the picture to narrow by time (Ctrl+F)"));
    addItems(content(),
             {&guard(), new ProgressStrip(runner()), &notice(), {m_canvas, 4}, m_table, {m_matches, 5}});

    connect(m_table, &RowTable::pageWanted, this, &FailuresView::showGroupPage);
    connect(m_table, &RowTable::rowPicked, this,
            [this](const QByteArray& id) { chooseGroup(errorKeyIn(id)); });
    connect(m_table, &RowTable::cellClicked, this, [this](const QByteArray& id, int column) {
        if (const std::optional<QByteArray> key = errorKeyIn(id); key && column == GroupRetry) {
            const MatchList::Query query = queryFor(key);
            actions().preview(JobAction::Retry, query.sources, query.filter, query.scope);
        }
    });
    connect(m_allErrors, &QPushButton::clicked, this, [this] { chooseGroup(std::nullopt); });
    connect(m_find, &QLineEdit::returnPressed, this, &FailuresView::listJobs);
    connect(m_find, &QLineEdit::textEdited, this, [this](const QString& text) {
        if (text.isEmpty()) {
            listJobs();
        }
    });
    connect(m_canvas, &TimelineCanvas::rangeSelected, this,
            [this](qsizetype /*lane*/, std::optional<ScoreRange> range) {
                if (std::exchange(m_range, range) != range) {
                    listJobs();
                }
            });
    connect(m_matches, &MatchList::jobChosen, &m_inspector,
            [this](const std::shared_ptr<JobSource>& from, const QByteArray& id) {
                m_inspector.choose(from, id);
            });
    connect(&m_grouping, &OperationRunner::advanced, this, &FailuresView::showGroups);
    connect(&actions(), &JobActions::changed, this, [this] {
        m_shown.reset();
        regroup(Origin::User);
    });
}

bool FailuresView::isSettled() const
{
    return QueueView::isSettled() && !m_grouping.isRunning() && m_matches->isSettled() &&
           !m_inspector.isReadingDetails();
}

void FailuresView::resizeEvent(QResizeEvent* event)
{
    QueueView::resizeEvent(event);
    // The picture shows when each error began.
    m_table->setColumnShown(GroupFirst, width() >= widthForAllGroupColumns);
}

void FailuresView::queueOpened()
{
    m_shown.reset();
    m_chosenKey.reset();
    m_range.reset();
    m_find->clear();
    m_matches->clear();
    m_table->clearSelection();
    m_table->setColumnTitle(GroupFirst, source()->codec().isTime() ? withZone(tr("First")) : tr("First"));
    m_table->setColumnShown(GroupRetry, std::ranges::any_of(source()->lanes(), [](const JobLane& lane) {
                                return lane.actions.contains(JobAction::Retry);
                            }));
    m_canvas->showStatic(source()->codec(), std::nullopt);
    m_inspector.clear();
    regroup(Origin::User);
}

std::optional<FailuresView::Fingerprint> FailuresView::fingerprint() const
{
    const std::optional<QueueStatus> latest = status();
    if (!latest) {
        return std::nullopt;
    }
    Fingerprint sizes;
    for (qsizetype lane = 0; lane < source()->lanes().size(); ++lane) {
        sizes << (source()->lanes()[lane].holdsFailures ? latest->laneSizes.value(lane) : 0);
    }
    return sizes;
}

void FailuresView::statusChanged()
{
    m_groupedAt = m_groupedAt ? m_groupedAt : fingerprint();
    if (!m_shown || m_grouping.isRunning()) {
        return;
    }
    // A library that limits its failed jobs replaces them, so their number can stay the same.
    const SearchCoverage& coverage = m_shown->search.coverage();
    if (coverage.hasEnded && coverage.searched <= maxJobsRefreshed && m_nextRefresh.hasExpired() &&
        (coverage.searched > 0 || m_groupedAt != fingerprint())) {
        regroup(Origin::Background);
    } else {
        showGroupPage();
        showAnswer();
    }
}

void FailuresView::regroup(Origin origin)
{
    m_grouping.cancelRead();
    m_reading = std::make_shared<Grouping>(session(), source());
    m_groupedAt = origin == Origin::Background ? fingerprint() : std::nullopt;
    if (origin != Origin::Background) {
        m_shown = m_reading;
    }
    goOn(origin);
    showGroups();
}

void FailuresView::goOn(Origin origin)
{
    m_grouping.start(
        {}, [this](const ProgressControl& control) { return group(control); },
        [this, origin](const Result<Done>& outcome) {
            m_nextRefresh.setRemainingTime(regroupInterval);
            if (!outcome) {
                banner().showMessage(outcome.error(), {tr("Try again"), [this] { regroup(Origin::User); }});
                showReadProblem(outcome.error());
                return;
            }
            const bool hasChanged = origin != Origin::Background ||
                                    m_shown->groups.fingerprint() != m_reading->groups.fingerprint();
            m_shown = m_reading;
            m_chosenKey = groupWith(m_chosenKey) != nullptr ? m_chosenKey : std::nullopt;
            showGroups();
            // A refresh does not disturb someone who has searched, scrolled or selected.
            const bool isInUse = !m_find->text().isEmpty() || m_range || m_matches->table().firstRow() > 0 ||
                                 !m_matches->table().selection().isEmpty();
            if (hasChanged && (origin != Origin::Background || !isInUse)) {
                listJobs();
            }
        },
        origin);
}

Task<Done> FailuresView::group(ProgressControl control)
{
    const std::shared_ptr<Grouping> grouping = m_reading;
    const JobSearch::Receiver add = std::bind_front(&ErrorGroups::take, &grouping->groups);
    co_return co_await grouping->search.run(add, control);
}

FailureSummary FailuresView::summary() const
{
    return {m_shown->groups.sorted(), m_shown->search.coverage(), source()->codec(), source()->now(),
            std::ranges::any_of(source()->lanes(), &JobLane::holdsFailures)};
}

void FailuresView::showGroups()
{
    const QList<const ErrorGroup*> groups = m_shown->groups.sorted();
    m_lane.setChosen(m_chosenKey);
    m_lane.setGroups(groups);
    m_lane.setSubtitle(countText(m_shown->groups.jobCount()));
    m_table->setVisibleRowCount(std::clamp(static_cast<int>(groups.size()), 1, groupRowsShown));
    m_table->setVisible(!groups.isEmpty());
    m_allErrors->setVisible(m_chosenKey.has_value());
    fitTimeline();
    showGroupPage();
    showAnswer();
    m_inspector.poller().readSoon();
}

void FailuresView::fitTimeline()
{
    TimeCounts all;
    for (const ErrorGroup* each : m_shown->groups.sorted()) {
        all.add(each->times);
    }
    m_canvas->setExtent(all.extent());
    if (all.extent()) {
        const ScoreRange bulk{all.timeAtShare(earlyShare), all.extent()->to};
        m_canvas->setExtent(all.extent()->width() > 3 * bulk.width() && bulk.width() > 0 ? bulk
                                                                                         : *all.extent());
        m_canvas->keepFitted();
        m_canvas->setExtent(all.extent());
    }
    m_canvas->advance();
}

void FailuresView::showGroupPage()
{
    const QList<const ErrorGroup*> groups = m_shown ? m_shown->groups.sorted() : QList<const ErrorGroup*>();
    QList<TableRow> rows;
    for (qsizetype place = m_table->firstRow();
         place < std::min(groups.size(), m_table->firstRow() + m_table->pageSize()); ++place) {
        const ErrorGroup& each = *groups[place];
        const std::optional<ScoreRange> times = each.times.extent();
        rows.append(
            {rowIdOf(each),
             {{.text = each.title().simplified(), .swatch = colourOfGroup(place)},
              {countText(each.count)},
              times ? shortTimeCell(source()->codec(), times->from) : unknownCell(),
              times ? relativeCell({.codec = source()->codec()}, times->to, source()->now()) : unknownCell(),
              {each.isRest ? QString() : tr("Retry…"), Colour::Accent}}});
    }
    m_table->setPage(rows, groups.size());
}

void FailuresView::showAnswer()
{
    QueueSummary answer = summarizeFailures(summary());
    const SearchCoverage& coverage = m_shown->search.coverage();
    Action action;
    if (!coverage.hasEnded) {
        action = m_grouping.isRunning() ? Action::stop([this] { m_grouping.stop(); })
                                        : Action{tr("Continue"), [this] { goOn(Origin::User); }};
    } else if (coverage.searched > maxJobsRefreshed) {
        action = {tr("Read again"), [this] { regroup(Origin::User); }};
        answer.detail += m_groupedAt && m_groupedAt != fingerprint()
                             ? u' ' + tr("Their number has changed since they were read.")
                             : QString();
    }
    banner().showMessage(answer.tone, answer.headline, answer.detail, action);
}

const ErrorGroup* FailuresView::groupWith(const std::optional<QByteArray>& errorKey) const
{
    const QList<const ErrorGroup*> groups = m_shown ? m_shown->groups.sorted() : QList<const ErrorGroup*>();
    const auto found = std::ranges::find_if(
        groups, [&](const ErrorGroup* each) { return !each->isRest && each->error.key() == errorKey; });
    return found != groups.end() ? *found : nullptr;
}

void FailuresView::chooseGroup(const std::optional<QByteArray>& errorKey)
{
    m_chosenKey = errorKey;
    if (!errorKey) {
        m_table->clearSelection();
    }
    m_inspector.clear();
    showGroups();
    listJobs();
}

MatchList::Query FailuresView::queryFor(const std::optional<QByteArray>& errorKey) const
{
    const ErrorGroup* chosen = groupWith(errorKey);
    MatchList::Query query{{source()},
                           {.errorKey = errorKey, .onlyFailures = true},
                           chosen != nullptr
                               ? tr("The jobs that failed with “%1”.").arg(chosen->title().left(200))
                               : tr("All failed jobs.")};
    if (m_shown->search.coverage().hasEnded) {
        query.knownMatches = chosen != nullptr ? chosen->count : m_shown->groups.jobCount();
    }
    return query;
}

void FailuresView::listJobs()
{
    MatchList::Query query = queryFor(m_chosenKey);
    if (const QString text = m_find->text().trimmed(); !text.isEmpty()) {
        query.filter.text = text.toUtf8();
        query.filter.searchesErrors = true;
        query.scope += u' ' + tr("Only those that contain “%1”.").arg(text);
        query.knownMatches.reset();
    }
    if (m_range) {
        query.filter.from = RawScore{m_range->from};
        query.filter.to = RawScore{m_range->to};
        query.knownMatches.reset();
    }
    m_matches->search(query);
}

Details FailuresView::overviewDetails()
{
    const FailureSummary failures = summary();
    const ErrorGroup* shown = m_chosenKey ? groupWith(m_chosenKey) : failures.groups.value(0);
    if (shown == nullptr) {
        return Details(tr("Failures")).paragraph(tr("Failed jobs appear here, grouped by their error."));
    }
    QString remedy;
    for (const auto& [part, advice] : descriptionOf(source()->address().library).knownErrors) {
        remedy = shown->error.text().contains(part) ? advice : remedy;
    }
    Details details = groupDetails(m_chosenKey ? tr("The selected error") : tr("The most common error"),
                                   *shown, failures, remedy);
    details.link("exampleJob", {tr("Show the latest of them"),
                                [this, id = shown->exampleId] { m_inspector.choose(source(), id); }});
    return details.paragraph(tr("Select an error to list its jobs, and a job to see its stack trace."));
}

} // namespace scoreline::views
