#include "models/queues/jobs/job_changes.h"

#include "models/base/values/bytes.h"
#include "models/base/values/number_text.h"

namespace scoreline::queues {
namespace {

using Kind = JobChange::Kind;

const Transition& transitionOf(Kind kind)
{
    const auto named = [](const char* name) {
        return Transition(name, Transition::Repeat::IsRecognised, tr("Check the job's state and history."));
    };
    static const std::array<Transition, 5> transitions{named("promote"), named("reschedule"), named("cancel"),
                                                       named("retry"), named("uncancel")};
    return transitions.at(static_cast<std::size_t>(kind));
}

struct BulkChange {
    Task<Batch> next()
    {
        const QList<QByteArray> batch = ids.mid(report.changed.size() + report.skipped, jobsPerChange);
        const QList<ChangedJob> outcomes = co_await changeJobs(session, queue, change, batch, force);
        const qsizetype before = report.changed.size();
        for (qsizetype index = 0; index < batch.size(); ++index) {
            if (outcomes[index].accepted) {
                report.changed.append(batch[index]);
            } else {
                ++report.skipped;
            }
        }
        co_return Batch{.handled = batch.size(),
                        .changedData = report.changed.size() > before,
                        .isLast = report.changed.size() + report.skipped == ids.size()};
    }

    Session& session;
    KeyFacts queue;
    JobChange change;
    QList<QByteArray> ids;
    Force force;
    JobChangeReport report;
};

} // namespace

QString JobChange::title() const
{
    return QStringList{tr("Run now"), tr("Reschedule"), tr("Cancel"), tr("Retry"), tr("Undo cancel")}.at(
        static_cast<int>(kind));
}

QString JobChange::effect() const
{
    return QStringList{tr("A scheduled job becomes due now. A job that is already due keeps its place."),
                       tr("A job that is scheduled, or whose lease has expired, gets the new due time."),
                       tr("A job that is not done is removed from the queue. If a worker has claimed it, the "
                          "worker loses its lease."),
                       tr("A dead or cancelled job is scheduled again, with its attempts reset."),
                       tr("A cancelled job goes back to where it was.")}
        .at(static_cast<int>(kind));
}

bool JobChange::appliesTo(JobState state) const
{
    switch (state) {
    case JobState::Scheduled:
        return kind != Kind::Retry && kind != Kind::Uncancel;
    case JobState::Claimed:
        return kind == Kind::Cancel || kind == Kind::Reschedule;
    case JobState::Dead:
        return kind == Kind::Cancel || kind == Kind::Retry;
    case JobState::Cancelled:
        return kind == Kind::Retry || kind == Kind::Uncancel;
    case JobState::Done:
    case JobState::Missing:
        break;
    }
    return false;
}

QString JobChangeReport::text() const
{
    const QString jobs =
        changed.size() == 1 ? previewText(changed.first(), 60) : tr("%1 jobs").arg(countText(changed.size()));
    const QStringList forms{tr("Made %1 due."), tr("Rescheduled %1."), tr("Cancelled %1."),
                            tr("Scheduled %1 again."), tr("Undid the cancellation of %1.")};
    const QString done =
        changed.isEmpty() ? tr("Nothing changed.") : forms.at(static_cast<int>(kind)).arg(jobs);
    if (skipped == 0) {
        return done;
    }
    return done + u' ' +
           countText(skipped, tr("%1 job was skipped because it was in another state."),
                     tr("%1 jobs were skipped because they were in another state."));
}

Task<QList<ChangedJob>> changeJobs(Session& session, KeyFacts queue, JobChange change, QList<QByteArray> ids,
                                   Force force)
{
    co_await checkJobCount(ids.size(), tr("The number of jobs"));
    QList<QByteArray> arguments{randomHex(5)};
    if (change.kind == Kind::Reschedule) {
        arguments.append(co_await dueArgument(change.due, session.clock, queue.codec, force));
    }
    arguments += ids;
    const TransitionReply answer =
        co_await runTransition(transitionOf(change.kind), session, queue, arguments, force);
    QList<ChangedJob> outcomes;
    for (qsizetype index = 0; index < ids.size(); ++index) {
        const Reply& item = answer.reply.at(index);
        outcomes.append({item.at(0).integer == 1, jobStateNamed(item.at(1).bytes)});
    }
    co_return outcomes;
}

Task<JobChangeReport> changeManyJobs(Session& session, KeyFacts queue, JobChange change,
                                     QList<QByteArray> ids, Force force, ProgressControl control)
{
    BulkChange work{session, queue, change, ids, force, {.kind = change.kind}};
    const NextBatch next = [&work] { return work.next(); };
    if (!ids.isEmpty()) {
        work.report.ending = co_await runBatches(ids.size(), control, next);
    }
    co_return work.report;
}

Task<QList<QByteArray>> readJobIds(Session& session, KeyFacts queue, JobState lane, ScoreRange range)
{
    const QByteArray key = laneKey(QueueKeys(queue.key), lane);
    const Reply count = co_await session.client.call(Command("ZCOUNT", key, range.from, range.to));
    if (count.integer > maxJobSelection) {
        co_return fail(ErrorKind::BadInput,
                       tr("The selection has %1 jobs, which is too many.").arg(countText(count.integer)),
                       tr("Select at most %1 at a time.").arg(countText(maxJobSelection)));
    }
    // Workers keep taking jobs from the front, so this pages by score, not by rank.
    QList<QByteArray> ids;
    QSet<QByteArray> seen;
    qint64 tiesRead = 0;
    for (bool hasMore = true; hasMore && ids.size() < count.integer;) {
        const qint64 step = session.sizes.stepOf(key, maxJobBatch);
        const Command read("ZRANGE", key, range.from, range.to, "BYSCORE", "LIMIT", tiesRead, step,
                           "WITHSCORES");
        const QList<Member> page = membersOf(co_await session.client.call(read));
        for (const Member& job : page) {
            tiesRead = job.score == range.from ? tiesRead + 1 : 1;
            range.from = job.score;
            if (!seen.contains(job.name)) {
                seen.insert(job.name);
                ids.append(job.name);
            }
        }
        hasMore = page.size() == step;
    }
    co_return ids.mid(0, count.integer);
}

} // namespace scoreline::queues
