#include "app/cli/job_commands.h"
#include "app/cli/output.h"
#include "models/base/values/bytes.h"
#include "models/queues/job_source_factory.h"
#include "models/queues/jobs/job_changes.h"
#include "models/queues/jobs/queue_settings.h"

namespace scoreline::app {

using namespace queues;

namespace {

/// The Lua scripts treat every key as a Scoreline queue, so a third-party job's state is read separately.
Task<Outcome> thirdPartyOutcome(JobSource& source, QByteArray id, bool isAccepted)
{
    const Result<Job> job = co_await attempt(source.readJob(id));
    const QString effect = isAccepted
                               ? tr("The key was changed directly, not the way its library would change it.")
                               : tr("Nothing changed: this command is for Scoreline's own queues.");
    QString state = job ? job->why : job.error().message();
    if (job && !job->libraryState.isEmpty()) {
        state = tr("%1 is in the %2 lane of the %3. %4")
                    .arg(previewText(id), job->libraryState, source.libraryTitle(), job->why);
    } else if (job) {
        state = tr("%1 is %2 in the %3. %4")
                    .arg(previewText(id), jobStateName(job->state), source.libraryTitle(), job->why);
    }
    co_return Outcome{
        {{"state", job ? QJsonValue(jobStateName(job->state)) : QJsonValue()}, {"accepted", isAccepted}},
        effect + u' ' + state + u'\n',
        isAccepted ? ExitStatus::Done : ExitStatus::AnswerIsNo};
}

Task<Outcome> applyTo(Invocation& call, KeyFacts queue, JobChange change)
{
    const QList<QByteArray> ids{call.arguments.bytes("ID")};
    const QList<ChangedJob> outcomes = co_await changeJobs(call.session, queue, change, ids, call.force());
    const ChangedJob& job = outcomes.first();
    if (const std::unique_ptr<JobSource> source = jobSourceFor(call.session, queue);
        !source->libraryTitle().isEmpty()) {
        co_return co_await thirdPartyOutcome(*source, ids.first(), job.accepted);
    }
    const QString state = jobStateName(job.state);
    co_return Outcome{
        {{"state", state}, {"accepted", job.accepted}},
        job.accepted
            ? JobChangeReport{change.kind, ids}.text() + u'\n'
            : tr("%1 is %2, so nothing changed. %3\n").arg(previewText(ids.first()), state, change.effect()),
        job.accepted ? ExitStatus::Done : ExitStatus::AnswerIsNo};
}

template <JobChange::Kind kind>
Task<Outcome> change(Invocation& call)
{
    const std::optional<DueTime> due = co_await dueTimeFrom(call.arguments);
    if (kind == JobChange::Kind::Reschedule && !due) {
        co_return fail(ErrorKind::BadInput, tr("The new due time is missing."), tr("Give --at or --in."));
    }
    const JobChange wanted{kind, due.value_or(Moment(FromNow()))};
    const KeyFacts queue = co_await call.openQueue();
    co_return co_await applyTo(call, queue, wanted);
}

QString optionOf(const QueueSetting& setting)
{
    return "--" + QString::fromLatin1(setting.name).remove("_seconds").replace(u'_', u'-');
}

Task<Outcome> settings(Invocation& call)
{
    SettingValues wanted;
    for (const QueueSetting& setting : queueSettings()) {
        if (call.arguments.has(optionOf(setting))) {
            wanted[setting.name] = co_await setting.parse(call.arguments.text(optionOf(setting)));
        }
    }
    const KeyFacts queue = co_await call.openQueue();
    // Read first: if a read failed after the write, a saved change would look as if it had failed.
    SettingValues values = co_await readQueueSettings(call.session, queue);
    if (!wanted.isEmpty()) {
        co_await configureQueue(call.session, queue, wanted, call.force());
        values.insert(wanted);
    }
    QJsonObject json;
    QList<QStringList> rows;
    for (const QueueSetting& setting : queueSettings()) {
        json[setting.name] = values[setting.name];
        rows.append({setting.label, setting.text(values[setting.name]), optionOf(setting)});
    }
    co_return Outcome{json, tableText({tr("Setting"), tr(">Value"), tr("Option")}, rows)};
}

} // namespace

Task<Outcome> changeOwnJob(Invocation& call, KeyFacts queue, JobAction action)
{
    if (call.arguments.has("--preview")) {
        co_return fail(ErrorKind::BadInput,
                       tr("--preview works only on a third-party library's queue, and this is not one."),
                       tr("On this queue, the command only makes the job due now."));
    }
    const JobChange wanted{action == JobAction::Retry ? JobChange::Kind::Retry : JobChange::Kind::Promote};
    co_return co_await applyTo(call, queue, wanted);
}

QList<CliCommand> jobChangeCommands()
{
    const QList<Parameter> job{queueParameter(), jobIdParameter()};
    const QList<Parameter> due{{"--at", "T", tr("Due at this time")},
                               {"--in", "D", tr("Due after this delay")}};
    QList<Parameter> options{queueParameter()};
    for (const QueueSetting& setting : queueSettings()) {
        options.append({optionOf(setting), setting.isDuration ? "D" : "N", setting.label});
    }
    return {
        {{"job reschedule", tr("Give a job a new due time"), job + due}, change<JobChange::Kind::Reschedule>},
        {{"job cancel", tr("Remove a job from the queue"), job}, change<JobChange::Kind::Cancel>},
        {{"job uncancel", tr("Put a cancelled job back where it was"), job},
         change<JobChange::Kind::Uncancel>},
        {{"job settings", tr("Show or change a queue's retention, attempts and backoff"), options},
         settings}};
}

} // namespace scoreline::app
