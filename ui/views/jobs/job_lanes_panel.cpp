#include "ui/views/jobs/job_lanes_panel.h"

#include "models/base/values/time_text.h"
#include "models/queues/descriptions/queue_names.h"
#include "ui/kit/view/score_cells.h"
#include "ui/views/job_list/job_text.h"

#include <QMenu>
#include <QTabBar>

namespace scoreline::views {

using namespace queues;

namespace {

enum Column { IdColumn, StateColumn, PayloadColumn, ErrorColumn, TimeColumn, RelativeColumn, AttemptColumn };

constexpr int heightForMinimap = 400;
/// Room for the search field and the timeline's buttons.
constexpr int widthBesideLaneTabs = 300;
constexpr int textColumnWidth = 200;
constexpr int widthForState = 480;
constexpr double roomPastFirstDue = 1.25;
constexpr std::chrono::seconds shownBeforeNow = 90s;
constexpr std::chrono::seconds shownAfterNow = 100s;

/// The open key may be in another unit than the queue's axis, or hold no times at all.
std::optional<ScoreRange> extentOn(ScoreCodec axis, const KeyFacts& opened)
{
    if (opened.codec == axis || !opened.extent) {
        return opened.extent;
    }
    const double factor = axis.unitsPerSecond() / opened.codec.unitsPerSecond();
    return opened.codec.isTime()
               ? std::optional(ScoreRange{opened.extent->from * factor, opened.extent->to * factor})
               : std::nullopt;
}

} // namespace

JobLanesPanel::JobLanesPanel(QueueView& view)
    : m_monitor(view.context().overview.queues()), m_canvas(new TimelineCanvas(view.session(), {})),
      m_laneTabs(new QTabBar), m_laneMenu(new Chip("laneMenu")), m_search(new QueueSearch(view, *m_canvas)),
      m_table(new RowTable("jobs", tr("Jobs"),
                           {{tr("Job")},
                            {tr("State"), 128},
                            {tr("Payload")},
                            {tr("Error")},
                            {{}, timeColumnWidth},
                            {tr("From now"), relativeColumnWidth},
                            {tr("Attempt"), 84}})),
      m_snapshot(
          1s, [this] { return m_lanes->read(*m_canvas); },
          [this](const Result<JobLanes::Snapshot>& snapshot) { showSnapshot(snapshot); }),
      m_page(
          1s, [this] { return readPage(); }, [this](const Result<JobPage>& page) { showPage(page); }),
      m_overview(
          5s, [this] { return readOverview(); },
          [this](const Result<Density>& overview) { m_canvas->setOverview(overview); })
{
    setNames(m_laneTabs, "lanes", tr("Lane shown in the table"));
    m_laneTabs->setUsesScrollButtons(false);
    m_laneMenu->setToolTip(tr("Choose the lane to show in the table"));
    m_laneMenu->setMenuBuilder([this](QMenu& menu) {
        for (int lane = 0; lane < m_laneTabs->count(); ++lane) {
            addChoiceAction(menu, m_laneTabs->tabText(lane), lane == m_laneTabs->currentIndex(),
                            [this, lane] { m_laneTabs->setCurrentIndex(lane); });
        }
    });

    m_table->enableMultiSelection();
    m_canvas->setAccessibleName(tr("The queue's jobs over time, with a lane for each state"));
    setFocusProxy(&m_search->field());

    QVBoxLayout* layout = column({{m_canvas, 7}}, 6);
    setLayout(layout);
    auto* tools = new QWidget;
    tools->setLayout(
        row({m_laneTabs, m_laneMenu, nullptr, {&m_search->field(), 100}, makeViewButtons(*m_canvas)}));
    // The row must be able to shrink to the width at which the menu replaces the tabs.
    tools->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    addItems(*layout, {view.secondary(tools), view.secondary({m_table, 4}), {m_search, 7}});

    connect(m_search, &QueueSearch::searchingChanged, this, &JobLanesPanel::showSearch);
    connect(m_search, &QueueSearch::jobChosen, this, &JobLanesPanel::jobChosen);
    connect(m_laneTabs, &QTabBar::currentChanged, this, [this](int lane) { showLane(lane, m_range); });
    connect(m_table, &RowTable::pageWanted, this, [this] { m_page.readSoon(); });
    const auto followTable = [this] {
        const QList<QByteArray> ids = m_table->selection();
        emit jobChosen(ids.size() == 1 ? std::optional(ids.first()) : std::nullopt);
    };
    connect(m_table, &RowTable::rowPicked, this, followTable);
    connect(m_table, &RowTable::selectionChanged, this, followTable);
    connect(m_canvas, &TimelineCanvas::viewChanged, this, [this] { m_snapshot.readSoon(); });
    connect(m_canvas, &TimelineCanvas::memberPicked, this, [this](qsizetype lane, const Member& job) {
        lane < m_source->lanes().size() ? emit jobChosen(job.name) : m_search->chooseMark(job);
    });
    connect(m_canvas, &TimelineCanvas::rangeSelected, this,
            [this](qsizetype lane, std::optional<ScoreRange> range) {
                if (m_search->isSearching()) {
                    m_search->narrowTo(range);
                    return;
                }
                showLane(range ? lane : m_laneTabs->currentIndex(), range.value_or(ScoreRange()));
                emit jobChosen(std::nullopt);
            });
}

void JobLanesPanel::reset(const std::shared_ptr<JobSource>& source, const KeyFacts& opened)
{
    m_source = source;
    m_lanes = std::make_unique<JobLanes>(m_monitor, source);
    const ScoreCodec codec = source->codec();
    m_canvas->setLanes(m_lanes->all());
    m_canvas->reset(codec);
    factsUpdated(opened);
    m_search->reset(source);

    const QSignalBlocker quiet(m_laneTabs);
    while (m_laneTabs->count() > 0) {
        m_laneTabs->removeTab(0);
    }
    qsizetype openedLane = 0;
    for (const JobLane& lane : source->lanes()) {
        const int tab = m_laneTabs->addTab(lane.title);
        openedLane = lane.key == opened.key ? tab : openedLane;
    }

    fitLaneChoice();

    const double before = codec.lengthOf(Duration(shownBeforeNow));
    const double after = codec.lengthOf(Duration(shownAfterNow));
    const double now = source->now().value_or(0);
    const ScoreRange jobs = extentOn(codec, opened).value_or(ScoreRange{now, now});
    const bool isWorkedOn =
        opened.hasQueueLayout || opened.members == 0 || opened.members > DensityLane::maxMarks;
    m_awaitsFirstDue = !source->libraryTitle().isEmpty();
    if (m_awaitsFirstDue ||
        (codec.isTime() && isWorkedOn && jobs.from < now + after && jobs.to > now - before)) {
        m_canvas->showAroundNow(before, after);
    } else {
        m_canvas->fitAll();
    }
    m_table->setPage({}, 0);
    showLane(openedLane, {});
    m_mayChangeLane = opened.queue && opened.key == keyOf(*opened.queue);
}

void JobLanesPanel::factsUpdated(const KeyFacts& opened)
{
    m_canvas->setExtent(extentOn(m_source->codec(), opened));
}

void JobLanesPanel::mark(const std::optional<Job>& job, bool scrollTo)
{
    const bool isDrawn = job && job->lane && job->time;
    m_lanes->setChosen(job);
    m_canvas->setFocusMark(isDrawn ? std::optional(FocusMark{*job->lane, {job->id, *job->time}})
                                   : std::nullopt);
    if (job && job->lane && scrollTo && *job->lane != m_laneTabs->currentIndex()) {
        clearSelection();
        showLane(*job->lane, {});
    }
    if (isDrawn && scrollTo && m_search->field().hasFocus()) {
        m_canvas->reveal(*job->time);
    }
    if (scrollTo) {
        const bool isListed = job && std::ranges::count(m_table->rows(), job->id, &TableRow::id) > 0;
        m_targetRank = job && !isListed && m_range == ScoreRange() ? job->rank : std::nullopt;
        if (m_targetRank) {
            m_page.restart(Origin::Routine);
        }
    }
    if (job || m_table->selection().size() < 2) {
        const QSignalBlocker quiet(m_table);
        m_table->select(job ? std::optional(job->id) : std::nullopt);
    }
}

void JobLanesPanel::clearSelection()
{
    const QSignalBlocker quietCanvas(m_canvas);
    const QSignalBlocker quietTable(m_table);
    m_canvas->clearSelection();
    m_table->clearSelection();
    if (m_range != ScoreRange()) {
        showLane(m_laneTabs->currentIndex(), {});
    }
}

std::optional<JobSelection> JobLanesPanel::selection() const
{
    const QList<QByteArray> ids = m_table->selection();
    if (ids.size() > 1) {
        return JobSelection{.state = shownLane().state,
                            .ids = ids,
                            .count = ids.size(),
                            .lane = m_laneTabs->currentIndex(),
                            .jobs = mapped(ids, [this](const QByteArray& id) { return m_listed.value(id); })};
    }
    if (m_range != ScoreRange() && shownLane().key) {
        return JobSelection{.state = shownLane().state,
                            .range = m_range,
                            .count = m_jobsInRange,
                            .lane = m_laneTabs->currentIndex()};
    }
    return std::nullopt;
}

void JobLanesPanel::resizeEvent(QResizeEvent* /*event*/)
{
    fitColumns();
    m_canvas->showMinimap(height() >= heightForMinimap);
    fitLaneChoice();
}

/// What tells the jobs apart gets the room first.
void JobLanesPanel::fitColumns()
{
    const bool hasPayloads =
        std::ranges::any_of(m_listed, [](const Job& job) { return !job.excerpt.isEmpty(); });
    const bool hasErrors =
        std::ranges::any_of(m_listed, [](const Job& job) { return !job.lastError.isEmpty(); });
    const int room = width() - (hasPayloads ? textColumnWidth : 0) - (hasErrors ? textColumnWidth : 0);
    m_table->setColumnShown(PayloadColumn, hasPayloads);
    m_table->setColumnShown(ErrorColumn, hasErrors);
    m_table->setColumnShown(StateColumn,
                            room >= widthForState || !hasErrors || shownLane().state != JobState::Dead);
    m_table->setColumnShown(RelativeColumn, room >= wideTableWidth);
    m_table->setColumnShown(AttemptColumn, room >= wideTableWidth - relativeColumnWidth);
}

void JobLanesPanel::fitLaneChoice()
{
    const bool fits = m_laneTabs->sizeHint().width() + widthBesideLaneTabs <= width();
    m_laneTabs->setVisible(fits && !m_search->isSearching());
    m_laneMenu->setVisible(!fits && !m_search->isSearching());
}

Task<JobPage> JobLanesPanel::readPage()
{
    const bool isFinished = shownLane().state == JobState::Done || shownLane().state == JobState::Dead;
    return m_source->readJobs(m_laneTabs->currentIndex(), {.range = m_range,
                                                           .offset = m_table->firstRow(),
                                                           .startRank = m_targetRank,
                                                           .count = m_table->pageSize(),
                                                           .reversed = isFinished,
                                                           .withContent = true});
}

Task<Density> JobLanesPanel::readOverview()
{
    if (!m_source->lanes().first().key) {
        co_return Density();
    }
    const DensityRequest request = m_canvas->overviewRequestFor({});
    co_return co_await m_source->readLaneDensity(0, request);
}

void JobLanesPanel::showSnapshot(const Result<JobLanes::Snapshot>& snapshot)
{
    if (!snapshot) {
        emit readFailed(snapshot.error());
        return;
    }
    if (std::exchange(m_awaitsFirstDue, false)) {
        if (snapshot->status.firstDue) {
            showNowAnd(*snapshot->status.firstDue);
        }
        showFullestLane(snapshot->status);
    }
    m_lanes->show(*snapshot);
    m_canvas->advance();
    emit snapshotRead(snapshot->status, snapshot->leases);
}

/// Finished jobs count only if there are no others.
void JobLanesPanel::showFullestLane(const QueueStatus& status)
{
    const auto weightOf = [&](qsizetype lane) {
        const qint64 size = status.laneSizes.value(lane).value_or(0);
        return std::pair(size > 0 && m_source->lanes()[lane].state != JobState::Done, size);
    };
    qsizetype fullest = m_laneTabs->currentIndex();
    for (qsizetype lane = 0; lane < m_source->lanes().size(); ++lane) {
        fullest = weightOf(lane) > weightOf(fullest) ? lane : fullest;
    }
    if (fullest != m_laneTabs->currentIndex() &&
        (m_mayChangeLane || status.laneSizes.value(m_laneTabs->currentIndex()) == 0)) {
        showLane(fullest);
    }
}

void JobLanesPanel::showSearch(bool isSearching)
{
    clearSelection();
    m_canvas->setLanes(m_lanes->all() + QList<Lane*>(isSearching ? 1 : 0, &m_search->lane()));
    m_table->setVisible(!isSearching);
    fitLaneChoice();
}

void JobLanesPanel::showNowAnd(double time)
{
    const ScoreCodec codec = m_source->codec();
    if (!KeyFacts{.codec = codec}.timeOf(time)) {
        return;
    }
    const double ahead = (time - m_source->now().value_or(time)) * roomPastFirstDue;
    const double least = std::abs(ahead) / 4;
    m_canvas->showAroundNow(std::max({codec.lengthOf(Duration(shownBeforeNow)), -ahead, least}),
                            std::max({codec.lengthOf(Duration(shownAfterNow)), ahead, least}));
}

void JobLanesPanel::showPage(const Result<JobPage>& page)
{
    const bool hadTargetRank = std::exchange(m_targetRank, std::nullopt).has_value();
    if (!page) {
        if (page.error().kind != ErrorKind::Unreachable) {
            m_table->setEmptyText(page.error().message());
            m_table->setPage({}, 0);
        }
        return;
    }
    if (hadTargetRank) {
        m_table->scrollToRow(page->offset);
    }
    if (page->offset != m_table->firstRow()) {
        return;
    }
    const KeyFacts axis{.codec = m_source->codec()};
    const std::optional<double> now = m_source->now();
    const QList<QByteArray> selected = m_table->selection();
    m_listed.removeIf([&](QHash<QByteArray, Job>::iterator job) { return !selected.contains(job.key()); });
    QList<TableRow> rows;
    for (const Job& job : page->jobs) {
        m_listed.insert(job.id, job);
        TableRow entry{job.id,
                       {nameCell(job),
                        stateCell(job, now),
                        payloadCell(job.excerpt),
                        errorCell(job.lastError),
                        unknownCell(),
                        unknownCell(),
                        {attemptText(job)}}};
        if (job.time) {
            entry.cells[TimeColumn] = axis.codec.isTime() ? timeCell(axis, *job.time) : scoreCell(*job.time);
            entry.cells[RelativeColumn] = relativeCell(axis, *job.time, now);
        }
        rows.append(entry);
    }
    m_jobsInRange = page->total;
    fitColumns();
    m_table->setEmptyText(m_range == ScoreRange() ? tr("This lane has no jobs.")
                                                  : tr("This lane has no jobs in the selected range."));
    m_table->setPage(rows, page->total);
}

void JobLanesPanel::showLane(qsizetype lane, ScoreRange range)
{
    m_range = range;
    m_mayChangeLane = false;
    m_targetRank.reset();
    m_jobsInRange = 0;
    {
        const QSignalBlocker quietTabs(m_laneTabs);
        const QSignalBlocker quietTable(m_table);
        m_laneTabs->setCurrentIndex(static_cast<int>(lane));
        m_table->clearSelection();
    }
    m_laneMenu->setParts({{tr("Lane"), Colour::Muted}, {shownLane().title}});
    const QString heading = shownLane().timeHeading;
    m_table->setColumnTitle(TimeColumn, m_source->codec().isTime() ? withZone(heading) : heading);
    m_table->scrollToRow(0);
    m_page.restart(Origin::Routine);
}

const JobLane& JobLanesPanel::shownLane() const
{
    return m_source->lanes().at(m_laneTabs->currentIndex());
}

} // namespace scoreline::views
