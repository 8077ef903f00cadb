#include "ui/views/jobs/jobs_view_base.h"

namespace scoreline::views {

JobsViewBase::JobsViewBase(const ViewContext& context)
    : KeyView(context), m_progress(new ProgressRow(tr("Progress")))
{
    connect(m_progress, &ProgressRow::advanced, this, &KeyView::workChanged);
}

void JobsViewBase::report(const QString& done, const BatchOutcome& ending, const Action& action)
{
    const std::optional<Error> problem = ending.problem();
    notice().showMessage(problem ? Tone::Warning : Tone::Good, done, problem ? problem->message() : QString(),
                         action);
}

Result<ProgressControl> JobsViewBase::beginWork(const QString& what)
{
    if (!m_work.isEmpty()) {
        return fail(ErrorKind::Conflict, m_work, tr("Wait for it to finish, or stop it."));
    }
    m_work = what;
    notice().hide();
    return m_progress->begin();
}

void JobsViewBase::endWork()
{
    m_work.clear();
    m_progress->end();
    // Queued, so that the notice holds the result by then.
    QMetaObject::invokeMethod(this, &KeyView::workChanged, Qt::QueuedConnection);
}

} // namespace scoreline::views
