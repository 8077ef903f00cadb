#pragma once

#include "models/core/poller.h"
#include "ui/jobs/lease_lane.h"
#include "ui/timeline/density_lane.h"

#include <QWidget>

class QTabBar;

namespace scoreline {

class RowTable;
class TimelineCanvas;

/// A queue's four lanes, and the table of one of them. It only reads.
class JobBoard : public QWidget {
    Q_OBJECT

public:
    /// `queue` is the view's facts, which change in place.
    JobBoard(Session& session, const KeyFacts& queue);

    /// Starts afresh, for another queue or unit.
    void reset();
    void factsUpdated();
    /// Marks the job in its lane and in the table. With `bringIntoSight`, also turns to its lane and time.
    void mark(const std::optional<Job>& job, bool bringIntoSight);

    [[nodiscard]] QList<Poller*> pollers() { return {&m_picture, &m_page, &m_overview}; }

signals:
    void statusRead(const scoreline::QueueStatus& status);
    void readFailed(const scoreline::Error& error);
    /// Nothing when the user clears the selection.
    void jobChosen(const std::optional<QByteArray>& id);

protected:
    void resizeEvent(QResizeEvent* event) override;

private:
    struct Picture {
        QueueStatus status;
        Density scheduled;
        Density done;
        Density dead;
        QList<Job> leases;
    };

    Task<Picture> readPicture();
    void showPicture(const Result<Picture>& picture);
    void showPage(const Result<JobPage>& page);
    void showLane(qsizetype lane, ScoreRange range);
    [[nodiscard]] JobState shownLane() const;

    Session& m_session;
    const KeyFacts& m_queue;
    DensityLane m_scheduled;
    LeaseLane m_claimed;
    DensityLane m_done;
    DensityLane m_dead;
    TimelineCanvas* m_canvas;
    QTabBar* m_laneTabs;
    RowTable* m_table;
    ScoreRange m_range;
    Poller m_picture;
    Poller m_page;
    Poller m_overview;
};

} // namespace scoreline
