#include "models/queues/status/queue_evidence.h"

#include "models/base/values/bytes.h"

#include <cmath>

namespace scoreline::queues {

void QueueEvidence::cannotTell(const QString& check, const QString& question,
                               const std::optional<Error>& failure)
{
    if (failure) {
        status.unknowns << cannotTellText(question, *failure);
        status.unchecked.append({check, failure->withCause(status.unknowns.last())});
    }
}

bool QueueEvidence::isUnchecked(const QString& check) const
{
    return std::ranges::count(status.unchecked, check, &std::pair<QString, Error>::first) > 0;
}

std::optional<Duration> QueueEvidence::ageOf(std::optional<double> time) const
{
    const ScoreCodec codec = queue.codec;
    if (!time || !status.now || !codec.isTime() || !isDateOfThisCentury(*time, codec)) {
        return std::nullopt;
    }
    return Duration(std::llround(std::max(*status.now - *time, 0.0) / codec.unitsPerSecond() * 1e6));
}

QString QueueEvidence::relativeText(double time) const
{
    return queue.codec.relativeText(time, status.now.value_or(time));
}

QString QueueEvidence::jobText(const JobSnapshot& job) const
{
    const QString id = previewText(job.job.id, 60);
    return job.job.time ? tr("%1 at %2").arg(id, queue.codec.pointText(*job.job.time)) : id;
}

} // namespace scoreline::queues
