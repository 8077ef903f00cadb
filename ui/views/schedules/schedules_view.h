#pragma once

#include "models/queues/common/job_details.h"
#include "ui/kit/timeline/timeline_canvas.h"
#include "ui/kit/widgets/row_table.h"
#include "ui/views/job_list/queue_view.h"

namespace scoreline::views {

/// The Schedules tab: a queue's cron and repeating jobs, and when each runs.
class SchedulesView : public QueueView {
    Q_OBJECT

public:
    explicit SchedulesView(ViewContext& context);

protected:
    void queueOpened() override;

private:
    void showList(const Result<queues::ScheduleList>& list);
    void showAnswer();
    void showPage();
    void showLanes();
    void showChosen();

    DensityLane m_lastRuns;
    DensityLane m_nextRuns;
    TimelineCanvas* m_canvas;
    RowTable* m_table;
    queues::ScheduleList m_list;
    Poller m_poller;
};

} // namespace scoreline::views
