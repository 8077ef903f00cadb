#include "models/queues/jobs/job_record.h"

#include "models/base/values/bytes.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>

namespace scoreline::queues {
namespace {

QString safeText(const QJsonValue& value, qsizetype maxBytes = 60)
{
    return previewText(value.toString().toUtf8(), maxBytes);
}

std::optional<double> timeIn(const QJsonValue& value)
{
    return parseScore(value.toString().toUtf8());
}

JobEvent jobEventOf(const QJsonObject& stored, ScoreCodec codec)
{
    const double at = timeIn(stored["at"]).value_or(0);
    const QString event = safeText(stored["event"]);
    const QString owner = stored["owner"].toString().isEmpty() ? tr("a worker") : safeText(stored["owner"]);
    const QString cause = stored.contains("note") ? ": " + safeText(stored["note"], 120) : QString();
    if (event == "rescheduled") {
        return {at, tr("rescheduled to %1").arg(codec.pointText(timeIn(stored["note"]).value_or(at)))};
    }
    const QHash<QString, JobEvent> eventTexts = {{"claimed", {at, tr("claimed by %1").arg(owner)}},
                                                 {"extended", {at, tr("lease extended")}},
                                                 {"released", {at, tr("given back by %1").arg(owner)}},
                                                 {"uncancelled", {at, tr("put back")}},
                                                 {"promoted", {at, tr("made due at once")}},
                                                 {"failed", {at, tr("failed") + cause, true}},
                                                 {"exhausted", {at, tr("last attempt failed") + cause, true}},
                                                 {"recovered", {at, tr("lease ran out; recovered"), true}},
                                                 {"died", {at, tr("last lease ran out; dead"), true}}};
    return eventTexts.value(event, {at, event});
}

} // namespace

void JobRecord::fill(Job& job) const
{
    job.attempt = attempt;
    job.maxAttempts = maxAttempts;
    job.owner = owner;
    job.token = token;
    job.claimedAt = claimedAt;
    job.lastError = lastError;
    job.events = events;
}

std::optional<JobRecord> parseJobRecord(const QByteArray& stored, ScoreCodec codec)
{
    // Another worker may have stored an owner or an error that is not UTF-8, which Qt's parser rejects.
    const QJsonObject object = QJsonDocument::fromJson(QString::fromUtf8(stored).toUtf8()).object();
    if (!object["attempt"].isDouble()) {
        return std::nullopt;
    }
    JobRecord record{.state = jobStateNamed(object["state"].toString().toUtf8()),
                     .attempt = object["attempt"].toInteger(),
                     .maxAttempts = object["max_attempts"].toInteger(),
                     .token = object["token"].toString().toUtf8(),
                     .owner = safeText(object["owner"]),
                     .claimedAt = timeIn(object["claimed_at"]),
                     .lastError = object["error"].toString().toUtf8()};
    for (const QJsonValueConstRef entry : object["story"].toArray()) {
        record.events.append(jobEventOf(entry.toObject(), codec));
        record.lastEvent = entry.toObject().value("event").toString();
    }
    return record;
}

} // namespace scoreline::queues
