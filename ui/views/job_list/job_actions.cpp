#include "ui/views/job_list/job_actions.h"

#include "models/keys/edits/change_plan.h"
#include "models/queues/actions/job_undo.h"
#include "models/queues/actions/queue_actions.h"
#include "ui/kit/view/undo_confirmation.h"
#include "ui/kit/view/write_confirmation.h"
#include "ui/views/job_list/add_job_dialog.h"
#include "ui/views/job_list/job_action_dialog.h"

namespace scoreline::views {

using namespace queues;

namespace {

Task<JobUndoPlan> planUndoOf(ViewContext& context, std::optional<qint64> id)
{
    const RecordedChange change = co_await findChangeToUndo(context.journal, id);
    co_return co_await planJobUndo(context.session, context.journal, change);
}

void showOutcome(Banner& notice, const QString& text, bool hasChanged, const BatchOutcome& ending,
                 const QString& detail, const Action& action)
{
    const std::optional<Error> problem = ending.problem();
    notice.showMessage(problem || !hasChanged ? Tone::Warning : Tone::Good, text,
                       problem ? problem->message() : detail, action);
}

} // namespace

QString JobActions::buttonName(JobAction action)
{
    return QStringList{"retryJobs", "runNow", "acknowledge", "reassign", "removeJobs"}.at(
        static_cast<qsizetype>(action));
}

QList<JobAction> JobActions::offeredFor(const JobLane& lane)
{
    QList<JobAction> actions = lane.actions;
    // Where a lane has both, they do the same.
    if (actions.contains(JobAction::Retry)) {
        actions.removeAll(JobAction::RunNow);
    }
    return actions;
}

void JobActions::addButtons(Details& details, const std::shared_ptr<JobSource>& source, const Job& job)
{
    const auto addButton = [&](JobAction action) {
        details.button(buttonName(action), {titleOf(action) + "…", [this, action, source, job] {
                                                preview(action, [source, job](const ProgressControl&) {
                                                    return selectionOf(source, {job});
                                                });
                                            }});
    };
    QList<JobAction> actions = job.lane ? offeredFor(source->lanes().at(*job.lane)) : QList<JobAction>();
    const bool canRemove = actions.removeOne(JobAction::Remove);
    std::ranges::for_each(job.isOrphan && canRemove ? QList<JobAction>() : actions, addButton);
    addCopyButton(details, source, job);
    if (canRemove) {
        addButton(JobAction::Remove);
    }
}

void JobActions::addCopyButton(Details& details, const std::shared_ptr<JobSource>& source, const Job& job)
{
    const QString& library = source->address().library;
    if (!job.lane || job.isOrphan || !job.payload ||
        (!descriptionOf(library).canAddJobs && library != ownLibrary)) {
        return;
    }
    details.button("copyJob",
                   {tr("Edit and add again…"), [this, source, job] {
                        m_preparing.start(draftFrom(m_view.session(), source, job),
                                          [this, source](const Result<JobDraft>& draft) {
                                              draft ? (new AddJobDialog(m_view, source, *draft))->open()
                                                    : m_view.notice().showMessage(draft.error());
                                          });
                    }});
}

void JobActions::preview(JobAction action, const Selector& select, const QString& scope)
{
    auto* dialog = new JobActionDialog(m_view, action, select, scope);
    connect(dialog, &JobActionDialog::confirmed, this,
            [this](const JobActionPlan& plan) { run(plan, Force::No); });
    dialog->open();
}

void JobActions::preview(JobAction action, const QList<std::shared_ptr<JobSource>>& sources,
                         const JobFilter& filter, const QString& scope)
{
    preview(
        action,
        [&session = m_view.session(), sources, filter, action](const ProgressControl& control) {
            return selectJobs(session, sources, filter, action, control);
        },
        scope);
}

void JobActions::run(const JobActionPlan& plan, Force force)
{
    const auto start = [this, &plan, force](const ProgressControl& control) {
        return runJobAction(m_view.session(), m_view.context().journal, plan, force, control);
    };
    m_view.runner().start(
        tr("“%1”").arg(plan.summary()), start, [this, plan](const Result<JobActionReport>& report) {
            m_view.refresh();
            emit changed();
            if (!report) {
                m_view.showWriteProblem(m_view.notice(), report.error(),
                                        [this, plan] { run(plan, Force::Yes); });
                return;
            }
            const Action undoing =
                report->undoId ? Action::undo([this, id = report->undoId] { undo(id); }) : Action();
            showOutcome(m_view.notice(), report->text(), report->counts.changed > 0, report->ending,
                        plan.cautions.join(u' '), undoing);
        });
}

void JobActions::undo(std::optional<qint64> id)
{
    if (!m_view.mayWrite()) {
        return;
    }
    m_preparing.start(planUndoOf(m_view.context(), id), [this](const Result<JobUndoPlan>& plan) {
        if (!plan) {
            m_view.notice().showMessage(plan.error());
            return;
        }
        confirmUndo(&m_view, *plan, [this, wanted = *plan](const QString& title, Force force) {
            const auto start = [&](const ProgressControl& control) {
                return runJobUndo(m_view.session(), m_view.context().journal, wanted, force, control);
            };
            m_view.runner().start(title, start, [this](const Result<JobUndoReport>& report) {
                m_view.refresh();
                emit changed();
                report ? showOutcome(m_view.notice(), report->text(), report->restored > 0, report->ending,
                                     {}, {})
                       : m_view.showWriteProblem(m_view.notice(), report.error());
            });
        });
    });
}

} // namespace scoreline::views
