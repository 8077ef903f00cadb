#include "ui/jobs/job_board.h"

#include "models/core/bytes.h"
#include "models/core/number_text.h"
#include "models/core/time_text.h"
#include "ui/jobs/job_words.h"
#include "ui/timeline/timeline_canvas.h"
#include "ui/view/score_cells.h"

#include <QTabBar>

namespace scoreline {

using namespace std::chrono_literals;

namespace {

enum Column { IdColumn, StateColumn, TimeColumn, RelativeColumn, AttemptColumn };

constexpr int heightForMinimap = 400;
constexpr std::chrono::seconds shownBeforeNow = 90s;
constexpr std::chrono::seconds shownAfterNow = 100s;

} // namespace

JobBoard::JobBoard(Session& session, const KeyFacts& queue)
    : m_session(session), m_queue(queue), m_scheduled(tr("Scheduled"), 8, {.before = Ink::Warning}),
      m_done(tr("Done"), 4, {.before = Ink::Good, .after = Ink::Good}),
      m_dead(tr("Dead"), 3, {.before = Ink::Danger, .after = Ink::Danger, .crosses = true}),
      // In the order of JobState, so that a lane's number is its state.
      m_canvas(new TimelineCanvas(session, {&m_scheduled, &m_claimed, &m_done, &m_dead})),
      m_laneTabs(new QTabBar), m_table(new RowTable("jobs", tr("Jobs"),
                                                    {{tr("Job")},
                                                     {tr("State"), 128},
                                                     {{}, timeColumnWidth},
                                                     {tr("From now"), relativeColumnWidth},
                                                     {tr("Attempt"), 84}})),
      m_picture(
          1s, [this] { return readPicture(); },
          [this](const Result<Picture>& picture) { showPicture(picture); }),
      m_page(
          1s,
          [this] {
              const bool isFinished = shownLane() == JobState::Done || shownLane() == JobState::Dead;
              return readJobPage(m_session, shownLane(),
                                 {.key = m_queue.key,
                                  .range = m_range,
                                  .offset = m_table->firstRow(),
                                  .count = m_table->pageSize(),
                                  .reversed = isFinished});
          },
          [this](const Result<JobPage>& page) { showPage(page); }),
      m_overview(
          5s, [this] { return readDensity(m_session, m_canvas->overviewRequestFor(m_queue.key)); },
          [this](const Result<Density>& overview) { m_canvas->setOverview(overview); })
{
    m_laneTabs->setObjectName("lanes");
    m_laneTabs->setAccessibleName(tr("Lane in the table"));
    m_laneTabs->setUsesScrollButtons(false);
    for (const Lane* lane : m_canvas->scene().lanes) {
        m_laneTabs->addTab(lane->title());
    }
    QLineEdit* find = lineEdit("findJob", tr("Find a job"), tr("Find by id"));
    find->setMaximumWidth(170);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(0, 0, 0, 0);
    layout->setSpacing(6);
    layout->addWidget(m_canvas, 7);
    QHBoxLayout* tools = row({m_laneTabs, nullptr, find, makeViewButtons(*m_canvas)});
    tools->setStretchFactor(find, 8);
    layout->addLayout(tools);
    layout->addWidget(m_table, 3);

    connect(find, &QLineEdit::returnPressed, this,
            [this, find] { emit jobChosen(unescapeBytes(find->text().toUtf8())); });
    connect(m_laneTabs, &QTabBar::currentChanged, this, [this](int lane) { showLane(lane, m_range); });
    connect(m_table, &RowTable::pageWanted, this, [this] { m_page.hurry(); });
    connect(m_table, &RowTable::rowPicked, this, &JobBoard::jobChosen);
    connect(m_canvas, &TimelineCanvas::viewChanged, this, [this] { m_picture.hurry(); });
    connect(m_canvas, &TimelineCanvas::memberPicked, this,
            [this](qsizetype /*lane*/, const Member& job) { emit jobChosen(job.name); });
    connect(m_canvas, &TimelineCanvas::rangeSelected, this,
            [this](qsizetype lane, std::optional<ScoreRange> range) {
                showLane(range ? lane : m_laneTabs->currentIndex(), range.value_or(ScoreRange()));
                emit jobChosen(std::nullopt);
            });
}

void JobBoard::reset()
{
    for (DensityLane* lane : {&m_scheduled, &m_done, &m_dead}) {
        lane->setDensity({});
        lane->setSubtitle({});
    }
    m_scheduled.setCaption({});
    m_claimed.setLeases({}, 0);
    m_claimed.setSubtitle({});
    m_canvas->reset(m_queue.codec);
    m_canvas->setExtent(m_queue.extent);
    const ScoreCodec codec = m_queue.codec;
    const double before = codec.lengthOf(Duration(shownBeforeNow));
    const double after = codec.lengthOf(Duration(shownAfterNow));
    const double now = m_session.clock.now(codec).value_or(0);
    const ScoreRange jobs = m_queue.extent.value_or(ScoreRange{now, now});
    const bool isWorkedOn =
        m_queue.hasQueueLayout || m_queue.members == 0 || m_queue.members > DensityLane::mostMarks;
    if (codec.isTime() && isWorkedOn && jobs.from < now + after && jobs.to > now - before) {
        m_canvas->showAroundNow(before, after);
    } else {
        m_canvas->fitAll();
    }
    m_table->setPage({}, 0);
    showLane(0, {});
}

void JobBoard::factsUpdated()
{
    m_canvas->setExtent(m_queue.extent);
}

void JobBoard::mark(const std::optional<Job>& job, bool bringIntoSight)
{
    const bool isListed = job && job->state != JobState::Missing;
    const auto lane = static_cast<qsizetype>(isListed ? job->state : JobState::Scheduled);
    m_table->select(job ? std::optional(job->id) : std::nullopt);
    m_canvas->setFocusMark(isListed ? std::optional(FocusMark{lane, {job->id, job->score}}) : std::nullopt);
    if (isListed && bringIntoSight) {
        m_laneTabs->setCurrentIndex(static_cast<int>(lane));
    }
}

void JobBoard::resizeEvent(QResizeEvent* /*event*/)
{
    m_table->setColumnShown(RelativeColumn, width() >= roomyTableWidth);
    m_table->setColumnShown(AttemptColumn, width() >= roomyTableWidth);
    m_canvas->showMinimap(height() >= heightForMinimap);
}

Task<JobBoard::Picture> JobBoard::readPicture()
{
    const QueueKeys keys(m_queue.key);
    Picture picture;
    picture.status = co_await readQueueStatus(m_session, m_queue);
    picture.scheduled = co_await readDensity(m_session, m_canvas->requestFor(keys.scheduled, m_scheduled));
    if (picture.status.done > 0) {
        picture.done = co_await readDensity(m_session, m_canvas->requestFor(keys.done, m_done));
    }
    if (picture.status.dead > 0) {
        picture.dead = co_await readDensity(m_session, m_canvas->requestFor(keys.dead, m_dead));
    }
    if (picture.status.claimed > 0) {
        const PageRequest soonestToEnd{.key = m_queue.key, .count = LeaseLane::mostLeases};
        const JobPage leases = co_await readJobPage(m_session, JobState::Claimed, soonestToEnd);
        picture.leases = leases.jobs;
    }
    co_return picture;
}

void JobBoard::showPicture(const Result<Picture>& picture)
{
    if (!picture) {
        emit readFailed(picture.error());
        return;
    }
    const QueueStatus& status = picture->status;
    m_scheduled.setDensity(picture->scheduled);
    m_scheduled.setSubtitle(countText(status.scheduled));
    m_scheduled.setCaption(status.due > 0 ? tr("%1 overdue").arg(countText(status.due)) : QString());
    m_claimed.setLeases(picture->leases, status.claimed);
    m_claimed.setSubtitle(countText(status.claimed));
    m_done.setDensity(picture->done);
    m_done.setSubtitle(countText(status.done));
    m_dead.setDensity(picture->dead);
    m_dead.setSubtitle(countText(status.dead));
    m_canvas->update();
    emit statusRead(status);
}

void JobBoard::showPage(const Result<JobPage>& page)
{
    if (!page) {
        if (page.error().kind != ErrorKind::Unreachable) {
            m_table->setEmptyText(page.error().message());
            m_table->setPage({}, 0);
        }
        return;
    }
    if (page->offset != m_table->firstRow()) {
        return;
    }
    const std::optional<double> now = valueOf(m_session.clock.now(m_queue.codec));
    QList<TableRow> rows;
    for (const Job& job : page->jobs) {
        rows.append({job.id,
                     {memberCell(job.id),
                      stateCell(job, now),
                      m_queue.codec.isTime() ? timeCell(m_queue, job.score) : scoreCell(job.score),
                      relativeCell(m_queue, job.score, now),
                      {attemptText(job)}}});
    }
    m_table->setEmptyText(m_range == ScoreRange() ? tr("No job is in this lane.")
                                                  : tr("No job of this lane is in the selected range."));
    m_table->setPage(rows, page->total);
}

void JobBoard::showLane(qsizetype lane, ScoreRange range)
{
    m_range = range;
    const QSignalBlocker quiet(m_laneTabs);
    m_laneTabs->setCurrentIndex(static_cast<int>(lane));
    const QString meaning = QStringList{tr("Due"), tr("Lease ends"), tr("Done"), tr("Died")}.at(lane);
    m_table->setColumnTitle(TimeColumn, m_queue.codec.isTime() ? withZone(meaning) : meaning);
    m_table->scrollToRow(0);
    m_page.restart(Origin::Routine);
}

JobState JobBoard::shownLane() const
{
    return static_cast<JobState>(m_laneTabs->currentIndex());
}

} // namespace scoreline
