#include "models/queues/actions/job_action_plan.h"

#include "models/base/values/bytes.h"
#include "models/base/values/number_text.h"
#include "models/keys/edits/running_change.h"
#include "models/queues/actions/planners.h"
#include "models/queues/descriptions/queue_names.h"

namespace scoreline::queues {
namespace {

constexpr qsizetype idsPreviewed = 5;

bool hasAction(const JobActionPlan& plan, const FoundJob& job)
{
    return plan.queues[job.queue].lanes[job.lane].actions.contains(plan.action);
}

QString wrongLaneText(const JobActionPlan& plan, const FoundJob& job)
{
    const DescribedQueue& queue = plan.queues[job.queue];
    const auto hasAny = [](const LibraryLane& lane) { return !lane.actions.isEmpty(); };
    return std::ranges::any_of(queue.lanes, hasAny)
               ? tr("it is in the %1 lane").arg(queue.lanes[job.lane].title)
               : tr("Scoreline only reads the queues of %1").arg(libraryTitleOf(queue.address.library));
}

/// One walk over the selection.
class Preview {
public:
    Preview(Session& session, JobActionPlan& plan)
        : m_session(session), m_plan(plan), m_cursor(plan.selection.jobs)
    {
        plan.expected = {};
        plan.undoBytes = 0;
        plan.firstIds.clear();
        plan.changedQueues.clear();
        plan.flows.leavingChildren.clear();
    }

    Task<Batch> next()
    {
        const QList<FoundJob> jobs = co_await m_cursor.take();
        const qsizetype queue = jobs.first().queue;
        const bool isActedOn =
            std::ranges::any_of(jobs, [this](const FoundJob& job) { return hasAction(m_plan, job); });
        const bool isFirstOfQueue = isActedOn && !m_planners.contains(queue);
        if (isFirstOfQueue) {
            m_planners[queue] = plannerFor(m_session, m_plan.queues[queue]);
            m_plan.changedQueues << queue;
            m_plan.effects << m_planners[queue]->effectOf(m_plan.action);
            m_plan.effects.removeDuplicates();
        }
        PlannedBatch batch;
        if (isFirstOfQueue || (isActedOn && isUndoable(m_plan.action))) {
            batch = co_await planBatch(*m_planners[queue], m_plan, jobs, m_plan.flows);
        } else {
            batch.jobs = mapped(jobs, [this](const FoundJob& job) {
                return PlannedJob::skipped(hasAction(m_plan, job) ? QString() : wrongLaneText(m_plan, job));
            });
        }
        m_cursor.adaptTo(batch);
        count(jobs, batch);
        co_return Batch{.handled = jobs.size(), .isLast = m_cursor.isAtEnd()};
    }

    std::optional<FoundJob> firstJob;

private:
    void count(const QList<FoundJob>& jobs, const PlannedBatch& batch)
    {
        for (qsizetype index = 0; index < jobs.size(); ++index) {
            const PlannedJob& planned = batch.jobs[index];
            m_plan.expected.add(planned);
            if (!planned.skipReason.isEmpty() || planned.jobs == 0) {
                continue;
            }
            if (m_plan.firstIds.isEmpty()) {
                firstJob = jobs[index];
                m_plan.commands = planned.write.lines() + batch.queue.lines();
            }
            if (m_plan.firstIds.size() < idsPreviewed) {
                m_plan.firstIds << jobs[index].id;
            }
            if (isUndoable(m_plan.action)) {
                m_plan.undoBytes += journalBytesFor(packWrites(planned.undo).size());
            }
        }
    }

    Session& m_session;
    JobActionPlan& m_plan;
    SelectionCursor m_cursor;
    std::map<qsizetype, std::unique_ptr<ActionPlanner>> m_planners;
};

Task<std::optional<FoundJob>> runPreview(Session& session, JobActionPlan& plan, ProgressControl control)
{
    Preview preview(session, plan);
    const NextBatch next = [&preview] { return preview.next(); };
    const BatchOutcome outcome = co_await runBatches(plan.selected(), control, next);
    if (outcome.stopped) {
        co_return fail(ErrorKind::Stopped, tr("The preview was stopped, and nothing was written."));
    }
    co_return preview.firstJob;
}

Result<Done> checkActionApplies(const JobSearch& search, JobAction action)
{
    const QList<DescribedQueue>& queues = search.queues();
    QStringList titles;
    for (const DescribedQueue& queue : queues) {
        for (const LibraryLane& lane : queue.lanes) {
            titles << (lane.actions.contains(action) ? lane.title : QString());
        }
    }
    titles.removeDuplicates();
    titles.removeAll(QString());
    if (search.hasKeys()) {
        return Done{};
    }
    if (titles.isEmpty()) {
        return fail(
            ErrorKind::BadInput,
            tr("“%1” does not exist for the %2.").arg(titleOf(action), queueTitle(queues.first().address)));
    }
    return search.filter().state.isEmpty()
               ? Result<Done>(Done{})
               : fail(ErrorKind::BadInput,
                      tr("“%1” does not apply to jobs in that state.").arg(titleOf(action)),
                      tr("It applies to %1.").arg(titles.join(", ")));
}

} // namespace

void JobActionCounts::skip(const QString& reason, qint64 jobs)
{
    skipped += jobs;
    skipReasons[reason] += jobs;
}

void JobActionCounts::add(const PlannedJob& job)
{
    if (!job.skipReason.isEmpty()) {
        skip(job.skipReason, job.jobs);
        return;
    }
    changed += job.jobs;
    children += job.children;
    released += job.released;
    stranded += job.stranded;
}

QStringList JobActionCounts::skipTexts() const
{
    QStringList sentences;
    for (const auto [reason, jobs] : skipReasons.asKeyValueRange()) {
        sentences << countText(jobs, tr("%1 skipped: %2."), tr("%1 skipped, each because %2.")).arg(reason);
    }
    return sentences;
}

QString JobActionPlan::summary() const
{
    const bool isStream = isForStreams(action);
    const QString jobs =
        isStream ? countText(expected.changed, tr("%1 entry"), tr("%1 entries")) : jobsText(expected.changed);
    return action == JobAction::RunNow ? tr("Run %1 now").arg(jobs) : titleOf(action) + u' ' + jobs;
}

QString JobActionPlan::idsText() const
{
    const QString ids = mapped(firstIds, [](const QByteArray& id) { return previewText(id, 40); }).join(", ");
    const qint64 more = expected.changed - firstIds.size();
    return more > 0 ? tr("%1 and %2 more").arg(ids, countText(more)) : ids;
}

QStringList JobActionPlan::consequences() const
{
    QStringList sentences;
    if (expected.children > 0) {
        sentences << countText(expected.children, tr("%1 child job is removed too."),
                               tr("%1 child jobs are removed too."));
    }
    if (expected.released > 0) {
        sentences << countText(expected.released, tr("%1 parent then runs without its child."),
                               tr("%1 parents then run without their children."));
    }
    if (expected.stranded > 0) {
        sentences << countText(expected.stranded, tr("%1 dependent job then waits for ever."),
                               tr("%1 dependent jobs then wait for ever."));
    }
    sentences << expected.skipTexts();
    if (isUndoable(action) && expected.changed > 0) {
        sentences << undoNoteFor(undoBytes);
    }
    return sentences;
}

bool isForStreams(JobAction action)
{
    return action == JobAction::Acknowledge || action == JobAction::Claim;
}

bool isUndoable(JobAction action)
{
    return action == JobAction::Remove || action == JobAction::Acknowledge;
}

Task<JobActionPlan> planJobAction(Session& session, JobAction action, SelectedJobs selection,
                                  QByteArray consumer, ProgressControl control)
{
    JobActionPlan plan{.action = action, .consumer = consumer, .selection = selection};
    plan.queues = co_await describeAll(selection.sources);
    if (plan.selected() == 0) {
        co_return plan;
    }
    std::optional<FoundJob> first = co_await runPreview(session, plan, control);
    // Only now is it known which of the jobs go with a selected parent.
    if (!plan.flows.descendants.isEmpty() && plan.selected() > 1) {
        first = co_await runPreview(session, plan, control);
    }
    plan.flows.leavingChildren.clear();
    if (first && (action == JobAction::Retry || action == JobAction::RunNow)) {
        const QByteArray name = first->queueName;
        plan.cautions = co_await selection.sources[first->queue]->readCautions(name);
    }
    co_return plan;
}

Task<SelectedJobs> selectJobs(Session& session, QList<std::shared_ptr<JobSource>> sources, JobFilter filter,
                              std::optional<JobAction> action, ProgressControl control)
{
    if (action) {
        // Sidekiq can run a dead job now, but nobody means those unless they say so.
        const bool skipsDead = action == JobAction::RunNow && filter.state.isEmpty();
        filter.includesLane = [action, skipsDead, given = filter.includesLane](const DescribedQueue& queue,
                                                                               qsizetype lane) {
            return queue.lanes[lane].actions.contains(*action) &&
                   (!skipsDead || queue.lanes[lane].state != JobState::Dead) &&
                   (!given || given(queue, lane));
        };
    }
    SelectedJobs selection{sources};
    JobSearch search(session, sources, filter, MatchDetail::Place);
    const JobSearch::Receiver keep = [&selection](const QList<FoundJob>& jobs) {
        return selection.jobs.append(jobs);
    };
    co_await search.run(keep, control);
    if (!search.coverage().hasEnded) {
        co_return fail(ErrorKind::Stopped, tr("The search was stopped, and nothing was written."));
    }
    if (!search.coverage().gaps.isEmpty()) {
        co_return fail(search.coverage().gaps.first());
    }
    if (action) {
        co_await checkActionApplies(search, *action);
    }
    co_return selection;
}

Task<SelectedJobs> selectionOf(std::shared_ptr<JobSource> source, QList<Job> jobs)
{
    SelectedJobs selection;
    selection.sources << source;
    jobs.removeIf([](const Job& job) { return !job.lane; });
    const QList<FoundJob> found = mapped(jobs, foundJobOf);
    co_await selection.jobs.append(found);
    co_return selection;
}

FoundJob foundJobOf(const Job& job)
{
    return {.lane = job.lane.value_or(0),
            .id = job.id,
            .item = {job.place.key, job.place.member, job.place.score},
            .queueName = job.queueName,
            .error = job.lastError};
}

Task<QList<FoundJob>> SelectionCursor::take()
{
    if (m_loaded.isEmpty()) {
        m_loaded = co_await m_jobs.readBatch(m_next);
        m_next += m_loaded.size();
    }
    const auto end = m_loaded.begin() + std::min<qsizetype>(m_count.count(), m_loaded.size());
    const auto other = std::find_if(
        m_loaded.begin(), end, [this](const FoundJob& job) { return job.queue != m_loaded.at(0).queue; });
    const QList<FoundJob> jobs(std::move_iterator(m_loaded.begin()), std::move_iterator(other));
    m_loaded.remove(0, jobs.size());
    co_return jobs;
}

void SelectionCursor::adaptTo(const PlannedBatch& batch)
{
    qint64 bytes = 0;
    for (const PlannedJob& job : batch.jobs) {
        bytes += job.undo.isEmpty() ? 0 : job.undo.first().byteCount();
    }
    m_count.adaptTo(bytes / std::max<qint64>(batch.jobs.size(), 1));
}

Task<PlannedBatch> planBatch(ActionPlanner& planner, const JobActionPlan& plan, QList<FoundJob> jobs,
                             FlowNotes& flows)
{
    QList<FoundJob> applicable = jobs;
    applicable.removeIf([&plan](const FoundJob& job) { return !hasAction(plan, job); });
    PlannedBatch batch;
    if (!applicable.isEmpty()) {
        batch = co_await planner.plan(plan.action, applicable, plan.consumer, flows);
    }
    for (qsizetype index = 0; applicable.size() < jobs.size() && index < jobs.size(); ++index) {
        if (!hasAction(plan, jobs.at(index))) {
            batch.jobs.insert(index, PlannedJob::skipped(wrongLaneText(plan, jobs.at(index))));
        }
    }
    co_return batch;
}

} // namespace scoreline::queues
