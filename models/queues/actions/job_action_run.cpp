#include "models/queues/actions/job_action_run.h"

#include "models/base/values/bytes.h"
#include "models/base/values/number_text.h"
#include "models/keys/edits/running_change.h"
#include "models/queues/actions/planners.h"
#include "models/queues/descriptions/queue_names.h"
#include "models/queues/jobs/job_changes.h"

namespace scoreline::queues {
namespace {

/// These keep one script to a few milliseconds.
constexpr qsizetype maxCommandsPerScript = 1500;
constexpr qint64 maxListStepsPerScript = 200'000;
/// A batch is planned again if its queue was paused or resumed meanwhile.
constexpr int maxPlansOfBatch = 4;

struct JobsInFlight {
    QList<FoundJob> jobs;
    PlannedBatch batch;
    /// For each script call, the indexes of its jobs, and the call itself unless the queue has its own
    /// script.
    QList<QList<qsizetype>> calls;
    QList<Command> commands;
};

/// The indexes of the jobs that write, for each script call.
QList<QList<qsizetype>> scriptCallsFor(const PlannedBatch& batch, qint64 alreadyTaken)
{
    QList<QList<qsizetype>> calls;
    qsizetype commands = 0;
    qint64 steps = 0;
    for (qsizetype index = 0; index < batch.jobs.size(); ++index) {
        const PlannedJob& job = batch.jobs[index];
        if (!job.skipReason.isEmpty() || job.jobs == 0) {
            continue;
        }
        // A list gets shorter in front of a job as the ones before it are taken.
        const qint64 jobSteps = std::max<qint64>(job.listSteps - alreadyTaken - index, 0);
        const qsizetype jobCommands = std::max<qsizetype>(job.write.guards.size() + job.write.writes.size(),
                                                          maxCommandsPerScript / jobsPerChange);
        if (calls.isEmpty() || commands + jobCommands > maxCommandsPerScript ||
            steps + jobSteps > maxListStepsPerScript) {
            calls.emplaceBack();
            commands = 0;
            steps = 0;
        }
        calls.last().append(index);
        commands += jobCommands;
        steps += jobSteps;
    }
    return calls;
}

class JobActionRun {
public:
    JobActionRun(Session& session, UndoJournal& journal, JobActionPlan plan)
        : m_session(session), m_plan(std::move(plan)), m_cursor(m_plan.selection.jobs), m_change(journal)
    {
        for (const DescribedQueue& queue : std::as_const(m_plan.queues)) {
            m_planners.push_back(plannerFor(session, queue));
        }
        m_report.action = m_plan.action;
    }

    Task<JobActionReport> run(Force force, ProgressControl control)
    {
        co_await m_session.client.policy().checkWritable();
        for (const qsizetype queue : std::as_const(m_plan.changedQueues)) {
            co_await m_planners.at(static_cast<std::size_t>(queue))->checkSafety(force);
        }
        if (isUndoable(m_plan.action)) {
            const RecordedChange entry{.kind = RecordedChange::Kind::Jobs,
                                       .key = keyOf(m_plan.queues[m_plan.changedQueues.value(0)].address),
                                       .summary = m_plan.summary()};
            co_await m_change.begin(m_session, entry, m_plan.undoBytes, force);
        }
        const NextBatch next = [this] { return runBatch(); };
        const Result<BatchOutcome> outcome = co_await attempt(runBatches(m_plan.selected(), control, next));
        const bool isUncertain = !outcome && outcome.error().kind == ErrorKind::UnknownOutcome;
        m_report.undoId = co_await m_change.end(m_report.counts.changed > 0 || m_hasLostReply || isUncertain);
        m_report.ending = co_await outcome;
        co_return m_report;
    }

private:
    [[nodiscard]] ActionPlanner& plannerOf(const QList<FoundJob>& jobs) const
    {
        return *m_planners.at(static_cast<std::size_t>(jobs.first().queue));
    }

    Task<JobsInFlight> planCalls(QList<FoundJob> jobs)
    {
        JobsInFlight planned{jobs};
        planned.batch = co_await planBatch(plannerOf(jobs), m_plan, jobs, m_plan.flows);
        planned.calls = scriptCallsFor(planned.batch, m_report.counts.changed);
        if (!plannerOf(jobs).hasOwnScript(m_plan.action)) {
            const auto writeOf = [&planned](qsizetype index) { return &planned.batch.jobs.at(index).write; };
            planned.commands = mapped(planned.calls, [&](const QList<qsizetype>& call) {
                return guardedCall(planned.batch.queue, mapped(call, writeOf));
            });
        }
        co_return planned;
    }

    Task<JobsInFlight> planNext()
    {
        const QList<FoundJob> jobs = co_await m_cursor.take();
        const JobsInFlight next = co_await planCalls(jobs);
        m_cursor.adaptTo(next.batch);
        co_return next;
    }

    Task<Batch> runBatch()
    {
        const Origin origin = co_await currentOrigin();
        if (!m_planned) {
            m_planned = co_await planNext();
        }
        JobsInFlight current = *std::exchange(m_planned, std::nullopt);
        Batch batch{.handled = current.jobs.size(), .isLast = m_cursor.isAtEnd()};
        // What a removal plans depends on the removals before it.
        std::optional<ConcurrentTask<JobsInFlight>> planning;
        if (!batch.isLast && !isUndoable(m_plan.action)) {
            planning.emplace(planNext(), origin);
        }
        const qint64 before = m_report.counts.changed;
        Result<QList<FoundJob>> left = co_await attempt(write(std::move(current)));
        if (left && planning) {
            const Result<JobsInFlight> next = co_await attempt(planning->join());
            m_planned = valueOf(next);
            left = next.and_then([&left](const JobsInFlight&) { return left; });
        }
        for (int plans = 1; left && !left->isEmpty(); ++plans) {
            left = co_await attempt(planAgain(*left, plans));
        }
        batch.changedData = m_report.counts.changed > before || (m_hasLostReply && isUndoable(m_plan.action));
        batch.failure = left ? std::nullopt : std::optional(left.error());
        co_return batch;
    }

    Task<QList<FoundJob>> planAgain(QList<FoundJob> jobs, int plans)
    {
        if (plans == maxPlansOfBatch) {
            co_return fail(ErrorKind::Conflict, tr("The queue keeps being paused and resumed."),
                           tr("Run it again."));
        }
        const JobsInFlight again = co_await planCalls(jobs);
        co_return co_await write(again);
    }

    /// Returns the jobs that have to be planned again.
    Task<QList<FoundJob>> write(JobsInFlight current)
    {
        m_plan.flows.leavingChildren.clear();
        const QList<QList<qsizetype>>& calls = current.calls;
        QList<MemberEdit> undo(current.jobs.size());
        QList<MemberEdit> recorded;
        for (qsizetype index = 0; index < current.jobs.size(); ++index) {
            const PlannedJob& job = current.batch.jobs.at(index);
            if (!job.skipReason.isEmpty()) {
                m_report.counts.add(job);
            } else if (isUndoable(m_plan.action) && job.jobs > 0) {
                undo[index].member = packWrites(job.undo);
                recorded << undo[index];
            }
        }
        co_await m_change.record(recorded);
        const QList<Result<Reply>> replies = co_await send(current);

        QList<FoundJob> left;
        QList<MemberEdit> made;
        std::optional<Error> failure;
        for (qsizetype call = 0; call < calls.size(); ++call) {
            const Result<Reply>& reply = replies[call];
            const bool isLost = !reply && reply.error().kind == ErrorKind::UnknownOutcome;
            failure = reply || (failure && !isLost) ? failure : reply.error();
            m_hasLostReply = m_hasLostReply || isLost;
            for (qsizetype place = 0; place < calls[call].size(); ++place) {
                const qsizetype index = calls[call][place];
                if (isLost ||
                    (reply && place < reply->size() && noteOutcome(current, index, reply->at(place)))) {
                    made << undo.at(index);
                } else if (reply && place >= reply->size()) {
                    left << current.jobs.at(index);
                }
            }
        }
        co_await m_change.settle(made);
        if (failure && failure->kind == ErrorKind::UnknownOutcome) {
            failure->remedy = tr("Run it again. A job that has moved already is skipped.");
        }
        co_return failure ? Result<QList<FoundJob>>(fail(*failure)) : left;
    }

    bool noteOutcome(const JobsInFlight& current, qsizetype index, const Reply& outcome)
    {
        const PlannedJob& job = current.batch.jobs.at(index);
        if (outcome.integer != 1) {
            m_report.counts.skip(changedMeanwhileText(), job.jobs);
            return false;
        }
        if (m_report.counts.changed == 0) {
            m_report.firstId = current.jobs.at(index).id;
            m_report.commands = job.write.lines() + current.batch.queue.lines();
        }
        m_report.counts.add(job);
        return true;
    }

    /// One reply for each call. It does not fail itself.
    Task<QList<Result<Reply>>> send(const JobsInFlight& current)
    {
        ActionPlanner& planner = plannerOf(current.jobs);
        QList<Result<Reply>> replies;
        if (planner.hasOwnScript(m_plan.action)) {
            for (const QList<qsizetype>& call : current.calls) {
                const QList<QByteArray> ids =
                    mapped(call, [&](qsizetype index) { return current.jobs.at(index).id; });
                const Result<Reply> reply = co_await attempt(planner.runOwnScript(m_plan.action, ids));
                replies << reply;
            }
            co_return replies;
        }
        const Result<QList<Result<Reply>>> sent =
            co_await attempt(m_session.client.callEach(current.commands));
        co_return sent ? *sent : QList<Result<Reply>>(current.calls.size(), fail(sent.error()));
    }

    Session& m_session;
    JobActionPlan m_plan;
    std::vector<std::unique_ptr<ActionPlanner>> m_planners;
    SelectionCursor m_cursor;
    RunningChange m_change;
    std::optional<JobsInFlight> m_planned;
    bool m_hasLostReply = false;
    JobActionReport m_report;
};

} // namespace

QString JobActionReport::text() const
{
    const bool isStream = isForStreams(action);
    const QString jobs = counts.changed == 1
                             ? (isStream ? tr("entry %1") : tr("job %1")).arg(previewText(firstId, 60))
                             : (isStream ? tr("%1 entries") : tr("%1 jobs")).arg(countText(counts.changed));
    const QStringList forms{tr("Retried %1."), tr("Made %1 run now."), tr("Acknowledged %1."),
                            tr("Claimed %1."), tr("Removed %1.")};
    QStringList sentences;
    if (counts.changed > 0) {
        sentences << forms.at(static_cast<qsizetype>(action)).arg(jobs);
    } else {
        sentences << (ending.interruption ? tr("No job is known to have changed.") : tr("Nothing changed."));
    }
    if (counts.children > 0) {
        sentences << countText(counts.children, tr("%1 child job was removed too."),
                               tr("%1 child jobs were removed too."));
    }
    if (counts.released > 0) {
        sentences << countText(counts.released, tr("%1 parent can run now."), tr("%1 parents can run now."));
    }
    return (sentences + counts.skipTexts()).join(u' ');
}

Task<JobActionReport> runJobAction(Session& session, UndoJournal& journal, JobActionPlan plan, Force force,
                                   ProgressControl control)
{
    if (plan.selected() == 0) {
        co_return JobActionReport{.action = plan.action};
    }
    JobActionRun run(session, journal, std::move(plan));
    co_return co_await run.run(force, control);
}

} // namespace scoreline::queues
