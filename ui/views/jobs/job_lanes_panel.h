#pragma once

#include "models/base/async/poller.h"
#include "ui/kit/widgets/chip.h"
#include "ui/kit/widgets/row_table.h"
#include "ui/views/jobs/job_changer.h"
#include "ui/views/jobs/job_lanes.h"
#include "ui/views/jobs/queue_search.h"

class QTabBar;

namespace scoreline::views {

/// A queue's timeline of lanes, and a table of one lane's jobs, or of the matches of a search.
class JobLanesPanel : public QWidget {
    Q_OBJECT

public:
    explicit JobLanesPanel(QueueView& view);

    /// Resets the panel for another queue or unit. The pollers must be inactive.
    void reset(const std::shared_ptr<queues::JobSource>& source, const KeyFacts& opened);
    void factsUpdated(const KeyFacts& opened);
    /// Highlights the job in its lane and in the table. With `scrollTo`, also switches to its lane and row.
    void mark(const std::optional<queues::Job>& job, bool scrollTo);
    void clearSelection();
    void showLane(qsizetype lane, ScoreRange range = {});

    /// nullopt unless a range, or more than one row, is selected.
    [[nodiscard]] std::optional<JobSelection> selection() const;
    [[nodiscard]] bool isSettled() const { return m_search->isSettled(); }
    [[nodiscard]] QList<Poller*> pollers() { return {&m_snapshot, &m_page, &m_overview}; }
    [[nodiscard]] const queues::JobLane& shownLane() const;
    [[nodiscard]] TimelineCanvas& canvas() const { return *m_canvas; }

signals:
    void snapshotRead(const scoreline::queues::QueueStatus& status,
                      const QList<scoreline::queues::Job>& leases);
    void readFailed(const scoreline::Error& error);
    /// `id` is nullopt when the user clears the selection or selects several jobs.
    void jobChosen(const std::optional<QByteArray>& id);

protected:
    void resizeEvent(QResizeEvent* event) override;

private:
    Task<queues::JobPage> readPage();
    Task<Density> readOverview();
    void showSnapshot(const Result<JobLanes::Snapshot>& snapshot);
    void showFullestLane(const queues::QueueStatus& status);
    void showSearch(bool isSearching);
    void showNowAnd(double time);
    void showPage(const Result<queues::JobPage>& page);
    void fitColumns();
    void fitLaneChoice();

    health::QueueMonitor& m_monitor;
    std::shared_ptr<queues::JobSource> m_source;
    std::unique_ptr<JobLanes> m_lanes;
    TimelineCanvas* m_canvas;
    QTabBar* m_laneTabs;
    /// Replaces the tabs when they do not fit.
    Chip* m_laneMenu;
    QueueSearch* m_search;
    RowTable* m_table;
    /// Those on the page and those selected, by id.
    QHash<QByteArray, queues::Job> m_listed;
    ScoreRange m_range;
    qint64 m_jobsInRange = 0;
    /// The rank at which the next page should start.
    std::optional<qint64> m_targetRank;
    /// A library's timeline is positioned once its first due time is known.
    bool m_awaitsFirstDue = false;
    /// The user has not asked for a particular lane.
    bool m_mayChangeLane = false;
    Poller m_snapshot;
    Poller m_page;
    Poller m_overview;
};

} // namespace scoreline::views
