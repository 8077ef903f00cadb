#include "models/base/values/bytes.h"
#include "models/queues/libraries/all_libraries.h"

#include <QJsonArray>
#include <QJsonDocument>

namespace scoreline::queues {
namespace {

class OwnQueueCode : public LibraryCode {
public:
    void inspect(QueueEvidence& evidence) const override;
    [[nodiscard]] QList<JobAttempt> attemptsIn(const JobFields& fields, JobState state) const override;
};

/// A worker leaves no trace but its leases.
void OwnQueueCode::inspect(QueueEvidence& evidence) const
{
    QueueStatus& status = evidence.status;
    const LaneReading& claimed = evidence.lanes.at(evidence.queue.laneOf(JobState::Claimed));
    if (status.active && claimed.past && status.now) {
        *status.active = std::max<qint64>(*status.active - claimed.past->count, 0);
    }
    QSet<QString> owners;
    for (const JobSnapshot& lease : claimed.sample.jobs) {
        if (!lease.job.owner.isEmpty() && lease.job.time > status.now) {
            owners.insert(lease.job.owner);
        }
    }
    if (status.active > 0 && !owners.isEmpty() && claimed.size.value_or(0) <= claimed.sample.jobs.size()) {
        status.workers = owners.size();
    }
}

QList<JobAttempt> OwnQueueCode::attemptsIn(const JobFields& fields, JobState /*state*/) const
{
    using Outcome = JobAttempt::Outcome;
    static const QHash<QString, Outcome> endings{
        {"done", Outcome::Completed},   {"failed", Outcome::Failed}, {"exhausted", Outcome::Failed},
        {"recovered", Outcome::Failed}, {"died", Outcome::Failed},   {"released", Outcome::Failed},
        {"cancelled", Outcome::Failed}};
    QList<JobAttempt> attempts;
    const QJsonArray story =
        QJsonDocument::fromJson(QString::fromUtf8(fields.text("story")).toUtf8()).array();
    for (const QJsonValue entry : story) {
        const QString event = entry["event"].toString();
        const std::optional<double> at = parseScore(entry["at"].toString().toUtf8());
        if (event == "claimed") {
            attempts.append({.startedAt = at,
                             .outcome = Outcome::Running,
                             .worker = previewText(entry["owner"].toString().toUtf8(), 60)});
        } else if (endings.contains(event) && !attempts.isEmpty() &&
                   attempts.last().outcome == Outcome::Running) {
            attempts.last().endedAt = at;
            attempts.last().outcome = endings[event];
        }
    }
    // The record has the due time of the latest claim only.
    if (!attempts.isEmpty() && fields.number("due") <= attempts.last().startedAt) {
        attempts.last().readyAt = fields.number("due");
    }
    return attempts;
}

} // namespace

const LibraryCode& ownQueueCode()
{
    static const OwnQueueCode code;
    return code;
}

} // namespace scoreline::queues
