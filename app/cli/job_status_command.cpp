#include "app/cli/job_commands.h"
#include "app/cli/output.h"
#include "models/base/values/bytes.h"
#include "models/base/values/number_text.h"
#include "models/queues/job_source_factory.h"

#include <QJsonArray>

namespace scoreline::app {

using namespace queues;

namespace {

QJsonValue timeJsonOf(const JobSource& source, std::optional<double> score)
{
    return timeJson(score ? KeyFacts{.codec = source.codec()}.timeOf(*score) : std::nullopt);
}

Task<Outcome> statusOfJob(JobSource& source, QByteArray id)
{
    const Job job = co_await source.readJob(id);
    const QString state = jobStateName(job.state);
    QJsonArray events;
    QList<QStringList> rows;
    for (const JobEvent& event : job.events) {
        events.append(QJsonObject{{"time", timeJsonOf(source, event.at)}, {"event", event.text}});
        rows.append({source.codec().pointText(event.at), event.text});
    }
    QJsonObject json{{"state", state},
                     {"attempt", job.attempt},
                     {"max_attempts", orNull(job.maxAttempts)},
                     {"why", job.why},
                     {"time", timeJsonOf(source, job.time)},
                     {"orphan", job.isOrphan},
                     {"story", events}};
    putBytes(json, "id", job.id);
    putBytes(json, "payload", job.payload);
    putBytes(json, "last_error", job.lastError.isEmpty() ? std::nullopt : std::optional(job.lastError));
    co_return Outcome{json, tr("%1 is %2. %3\n").arg(previewText(job.id), state, job.why) +
                                (rows.isEmpty() ? QString() : tableText({tr("Time"), tr("Event")}, rows))};
}

Task<Outcome> statusOfQueue(JobSource& source)
{
    const QueueStatus status = co_await source.readStatus();
    const QList<std::pair<QString, std::optional<qint64>>> counts{
        {"scheduled", source.countIn(JobState::Scheduled, status)},
        {"due", status.due},
        {"claimed", source.countIn(JobState::Claimed, status)},
        {"done", source.countIn(JobState::Done, status)},
        {"dead", source.countIn(JobState::Dead, status)}};
    const QStringList notes = status.obstacles + status.unknowns;
    const QString title = source.libraryTitle();
    QJsonObject json{{"lease_expired", orNull(status.expiredLeases)},
                     {"first_due", timeJsonOf(source, status.firstDue)},
                     {"queue", title.isEmpty() ? QJsonValue() : QJsonValue(title)},
                     {"notes", QJsonArray::fromStringList(notes)}};
    QStringList cells;
    for (const auto& [name, count] : counts) {
        json[name] = orNull(count);
        cells.append(count ? countText(*count) : tr("unknown"));
    }
    QString text = title.isEmpty() ? QString() : title + u'\n';
    text +=
        tableText({tr(">Scheduled"), tr(">Of those due"), tr(">Claimed"), tr(">Done"), tr(">Dead")}, {cells});
    co_return Outcome{json, notes.isEmpty() ? text : text + notes.join(u'\n') + u'\n'};
}

Task<Outcome> jobStatus(Invocation& call)
{
    const KeyFacts queue = co_await call.openKey();
    const std::unique_ptr<JobSource> source = jobSourceFor(call.session, queue);
    if (call.arguments.has("ID")) {
        co_return co_await statusOfJob(*source, call.arguments.bytes("ID"));
    }
    co_return co_await statusOfQueue(*source);
}

} // namespace

CliCommand jobStatusCommand()
{
    return {{"job status",
             tr("Count the jobs in each state, or show one job's details"),
             {keyParameter(), {"ID", {}, tr("A job's id")}}},
            jobStatus};
}

} // namespace scoreline::app
