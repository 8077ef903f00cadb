#include "models/queues/actions/job_undo.h"

#include "models/base/values/number_text.h"
#include "models/keys/edits/change_plan.h"
#include "models/keys/edits/guarded_write.h"

namespace scoreline::queues {
namespace {

constexpr qsizetype jobsPerUndoScript = 100;

/// One outcome for each write.
Task<QList<bool>> runUndoWrites(Client& client, QList<GuardedWrite> writes)
{
    QList<Command> calls;
    for (qsizetype first = 0; first < writes.size(); first += jobsPerUndoScript) {
        QList<const GuardedWrite*> some;
        for (qsizetype index = first; index < std::min(first + jobsPerUndoScript, writes.size()); ++index) {
            some << &writes.at(index);
        }
        calls << guardedCall({}, some);
    }
    const QList<Reply> replies = co_await client.callAll(calls);
    QList<bool> outcomes;
    for (qsizetype index = 0; index < writes.size(); ++index) {
        outcomes << (replies[index / jobsPerUndoScript].at(index % jobsPerUndoScript).integer == 1);
    }
    co_return outcomes;
}

/// A queue may have been paused or resumed since its jobs were removed.
Task<QList<GuardedWrite>> adaptedToPauses(Client& client, QList<GuardedWrite> writes)
{
    QHash<QByteArray, QByteArray> answers;
    for (GuardedWrite& write : writes) {
        for (qsizetype index = 0; index < write.guards.size(); ++index) {
            const Guard guard = write.guards[index];
            if (guard.pauseLists.isEmpty()) {
                continue;
            }
            if (!answers.contains(guard.pauseLists.first())) {
                const Reply isPaused = co_await client.call(guard.command);
                answers.insert(guard.pauseLists.first(), QByteArray::number(isPaused.integer));
            }
            if (answers.value(guard.pauseLists.first()) != guard.expected) {
                write.swapPauseLists(index);
            }
        }
    }
    co_return writes;
}

struct JobUndo {
    Task<Batch> next()
    {
        const QList<NumberedEdit> entries = co_await journal.editsOf(id, below);
        QList<QList<GuardedWrite>> jobs;
        for (const NumberedEdit& entry : entries) {
            const QList<GuardedWrite> writes = co_await unpackWrites(entry.edit.member);
            jobs << writes;
            below = entry.number;
        }
        QList<GuardedWrite> restorations =
            mapped(jobs, [](const QList<GuardedWrite>& writes) { return writes.value(0); });
        restorations = co_await adaptedToPauses(session.client, restorations);
        const QList<bool> outcomes = co_await runUndoWrites(session.client, restorations);
        QList<qint64> restored;
        QList<GuardedWrite> links;
        for (qsizetype index = 0; index < entries.size(); ++index) {
            if (outcomes[index]) {
                restored << entries[index].number;
                links += jobs[index].mid(1);
            }
        }
        report.restored += restored.size();
        report.skipped += entries.size() - restored.size();
        // A job that is back may run, and must not be put back a second time.
        const Result<Done> noted = co_await attempt(journal.withdraw(id, restored));
        const Result<QList<bool>> linked = co_await attempt(runUndoWrites(session.client, links));
        const Result<Done> outcome = noted.and_then([&linked](Done) { return withoutValue(linked); });
        co_return Batch{entries.size(), !restored.isEmpty(), entries.isEmpty(),
                        outcome ? std::nullopt : std::optional(outcome.error())};
    }

    Session& session;
    UndoJournal& journal;
    qint64 id;
    qint64 below = std::numeric_limits<qint64>::max();
    JobUndoReport report;
};

} // namespace

QString JobUndoPlan::text() const
{
    return countText(jobs, tr("Puts back %1 job."), tr("Puts back %1 jobs.")) + u' ' +
           tr("Children come back with their parent. A job that was waiting in a list goes to its back. One "
              "whose id is in use again is skipped.");
}

QString JobUndoReport::text() const
{
    const QString done = countText(restored, tr("Put back %1 job."), tr("Put back %1 jobs."));
    return skipped == 0
               ? done
               : done + u' ' +
                     tr("%1 skipped, because the id is in use again, or its stream no longer has the entry.")
                         .arg(countText(skipped));
}

Task<JobUndoPlan> planJobUndo(Session& session, UndoJournal& journal, RecordedChange change)
{
    JobUndoPlan plan{change};
    plan.jobs = co_await journal.countEdits(change.id);
    plan.warnings = co_await warningsAboutServer(session, change);
    co_return plan;
}

Task<JobUndoReport> runJobUndo(Session& session, UndoJournal& journal, JobUndoPlan plan, Force force,
                               ProgressControl control)
{
    co_await session.client.policy().checkWritable();
    co_await stopOnWarnings(plan.warnings, force);
    JobUndo undo{session, journal, plan.change.id};
    const NextBatch next = [&undo] { return undo.next(); };
    undo.report.ending = co_await runBatches(plan.jobs, control, next);
    if (undo.report.ending.isComplete()) {
        co_await attempt(journal.markUndone(plan.change.id, undo.report.skipped > 0));
    }
    co_return undo.report;
}

} // namespace scoreline::queues
