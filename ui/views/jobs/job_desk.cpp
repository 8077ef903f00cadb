#include "ui/views/jobs/job_desk.h"

namespace scoreline::views {

JobDesk::JobDesk(const ViewContext& context) : KeyView(context), m_progress(new ProgressRow(tr("Progress")))
{
    connect(m_progress, &ProgressRow::advanced, this, &KeyView::workChanged);
}

void JobDesk::report(const QString& done, const Ending& ending, const Action& action)
{
    const std::optional<Error> problem = ending.problem();
    notice().say(problem ? Tone::Warning : Tone::Good, done, problem ? problem->message() : QString(),
                 action);
}

Result<Steering> JobDesk::beginWork(const QString& what)
{
    if (!m_work.isEmpty()) {
        return fail(ErrorKind::Conflict, m_work, tr("Wait for that, or stop it."));
    }
    m_work = what;
    notice().hide();
    return m_progress->begin();
}

void JobDesk::endWork()
{
    m_work.clear();
    m_progress->end();
    // Queued, so that the notice holds the result by then.
    QMetaObject::invokeMethod(this, &KeyView::workChanged, Qt::QueuedConnection);
}

} // namespace scoreline::views
