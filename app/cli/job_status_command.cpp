#include "app/cli/findings_output.h"
#include "app/cli/job_commands.h"
#include "app/cli/output.h"
#include "models/base/decoding/decoding.h"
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
    const Decoded decoded = decode(job.data.isEmpty() ? job.payload.value_or(QByteArray()) : job.data);
    json["decoded"] = decoded.wasEncoded() ? QString::fromUtf8(decoded.content) : QJsonValue();
    putBytes(json, "last_error", job.lastError.isEmpty() ? std::nullopt : std::optional(job.lastError));
    co_return Outcome{json, tr("%1 is %2. %3\n").arg(previewText(job.id), state, job.why) +
                                (rows.isEmpty() ? QString() : tableText({tr("Time"), tr("Event")}, rows))};
}

Task<Outcome> statusOfQueue(JobSource& source)
{
    const QueueStatus status = co_await readSettledStatus(source);
    if (status.laneFailure && source.libraryTitle().isEmpty()) {
        co_return fail(*status.laneFailure);
    }
    const health::Subject subject = health::subjectOf({source.address(), status});
    const QList<std::pair<QString, std::optional<qint64>>> counts{
        {"scheduled", source.countIn(JobState::Scheduled, status)},
        {"due", status.due},
        {"claimed", source.countIn(JobState::Claimed, status)},
        {"done", source.countIn(JobState::Done, status)},
        {"dead", source.countIn(JobState::Dead, status)}};
    const QStringList notes = status.obstacles + status.unknowns;
    const QString title = source.libraryTitle();
    QJsonObject json = queueCountsJson(status);
    json["lease_expired"] = orNull(status.expiredLeases);
    json["first_due"] = timeJsonOf(source, status.firstDue);
    json["queue"] = title.isEmpty() ? QJsonValue() : QJsonValue(title);
    json["notes"] = QJsonArray::fromStringList(notes);
    json["status"] = health::statusName(subject.status);
    json["summary"] = subject.summary;
    json["findings"] = findingsJson(subject.findings);
    QStringList cells;
    for (const auto& [name, count] : counts) {
        json[name] = orNull(count);
        cells.append(count ? countText(*count) : tr("unknown"));
    }
    QString text = title.isEmpty() ? QString() : title + u'\n';
    text +=
        tableText({tr(">Scheduled"), tr(">Of those due"), tr(">Claimed"), tr(">Done"), tr(">Dead")}, {cells});
    text += notes.isEmpty() ? QString() : notes.join(u'\n') + u'\n';
    for (const health::Finding& finding : subject.findings) {
        text += findingText(finding, previewText(finding.key));
    }
    co_return Outcome{json, text};
}

Task<Outcome> jobStatus(Invocation& call)
{
    const KeyFacts queue = co_await call.openQueue();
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
             tr("Count a queue's jobs and say what is wrong with it, or show one job's details"),
             {queueParameter(), {"ID", {}, tr("A job's id")}, groupParameter()}},
            jobStatus};
}

} // namespace scoreline::app
