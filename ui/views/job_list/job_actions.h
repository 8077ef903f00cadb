#pragma once

#include "models/queues/actions/job_action_run.h"
#include "ui/kit/view/view.h"

namespace scoreline::views {

/// A view's actions on the jobs of any queue. Each is previewed, and its result appears in the view's notice.
class JobActions : public QObject {
    Q_OBJECT

public:
    using Selector = std::function<Task<queues::SelectedJobs>(const ProgressControl&)>;

    explicit JobActions(View& view) : m_view(view) {}

    /// The object name of the action's buttons.
    static QString buttonName(queues::JobAction action);
    /// Those to offer for jobs of this lane.
    static QList<queues::JobAction> offeredFor(const queues::JobLane& lane);

    /// The actions that the job's lane has, and "Edit and add again".
    void addButtons(Details& details, const std::shared_ptr<queues::JobSource>& source,
                    const queues::Job& job);
    void addCopyButton(Details& details, const std::shared_ptr<queues::JobSource>& source,
                       const queues::Job& job);

    /// Opens the preview, which selects the jobs. `scope` says which they are, as a sentence.
    void preview(queues::JobAction action, const Selector& select, const QString& scope = {});
    /// The same for the jobs that a filter matches now.
    void preview(queues::JobAction action, const QList<std::shared_ptr<queues::JobSource>>& sources,
                 const queues::JobFilter& filter, const QString& scope);
    void undo(std::optional<qint64> id);

signals:
    /// Some jobs may have changed.
    void changed();

private:
    void run(const queues::JobActionPlan& plan, Force force);

    View& m_view;
    TaskSlot m_preparing;
};

} // namespace scoreline::views
