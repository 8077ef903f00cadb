#pragma once

#include "ui/views/job_list/queue_view.h"

namespace scoreline::views {

/// The base of the Jobs tab, shared by its parts: the open queue, and the chosen job.
class JobsViewBase : public QueueView {
    Q_OBJECT

public:
    using QueueView::QueueView;

    /// Shows this job in the inspector, if its queue is still the open one.
    virtual void choose(const QByteArray& queue, const std::optional<QByteArray>& id) = 0;

    /// Shows the result of a long operation. `done` says how far it got.
    void report(const QString& done, const BatchOutcome& ending, const Action& action = {});
};

} // namespace scoreline::views
