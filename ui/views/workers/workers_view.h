#pragma once

#include "models/queues/details/job_times.h"
#include "models/queues/details/worker_table.h"
#include "ui/kit/widgets/row_table.h"
#include "ui/views/job_list/queue_view.h"

namespace scoreline::views {

/// The Workers tab: who serves a queue, what each holds, and how long jobs wait and run.
class WorkersView : public QueueView {
    Q_OBJECT

public:
    explicit WorkersView(ViewContext& context);

protected:
    void queueOpened() override;

private:
    void showWorkers();
    void showTimes();
    void showAnswer();
    void showChosen();

    RowTable* m_workerTable;
    RowTable* m_timeTable;
    std::optional<queues::WorkerTable> m_workers;
    std::optional<Result<queues::JobTimes>> m_times;
    Poller m_workerPoller;
    Poller m_timePoller;
};

} // namespace scoreline::views
