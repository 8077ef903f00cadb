#pragma once

#include "models/base/async/task_slot.h"
#include "models/queues/jobs/job_changes.h"
#include "ui/kit/widgets/details_panel.h"

namespace scoreline::views {

class JobsViewBase;

/// Several jobs of one lane: those picked in the table, or else all in a range of time.
struct JobSelection {
    queues::JobState state = queues::JobState::Scheduled;
    QList<QByteArray> ids;
    ScoreRange range;
    qint64 count = 0;
    qsizetype lane = 0;
    /// Those that `ids` names.
    QList<queues::Job> jobs;
};

/// The actions that only Scoreline's own queues have in this form, each with its preview.
class JobChanger : public QObject {
    Q_OBJECT

public:
    explicit JobChanger(JobsViewBase& view);

    /// These add the buttons for the actions that apply.
    void addActionsTo(Details& details, const queues::Job& job, std::optional<double> now);
    void addActionsTo(Details& details, const JobSelection& selection);

private:
    using Kind = queues::JobChange::Kind;

    void begin(Kind kind, const JobSelection& selection);
    void confirm(Kind kind, const QList<QByteArray>& ids);
    void apply(const queues::JobChange& change, const QList<QByteArray>& ids);
    void showReport(const QByteArray& queue, const queues::JobChangeReport& report);

    JobsViewBase& m_view;
    TaskSlot m_preparing;
};

} // namespace scoreline::views
