#include "models/base/values/raw_json.h"
#include "models/queues/libraries/all_libraries.h"

#include <QJsonArray>
#include <QJsonDocument>

namespace scoreline::queues {
namespace {

class BeeQueueCode : public LibraryCode {
public:
    void refineJob(const JobRead& read, const BatchReplies& replies, double now) const override;
    Task<JobDetails> readJobDetails(QueueReader& reader, DescribedQueue queue, Job job) const override;
};

void BeeQueueCode::refineJob(const JobRead& read, const BatchReplies& /*replies*/, double now) const
{
    JobSnapshot& snapshot = read.snapshot;
    Job& job = snapshot.job;
    const JobFields& fields = snapshot.fields;
    if (job.state == JobState::Claimed) {
        snapshot.notes << tr("bee-queue keeps no lock. If that worker has died, the job is requeued only "
                             "when a process checks for stalled jobs.");
    }
    if (!fields.has("added")) {
        return;
    }
    const qint64 errors = QJsonDocument::fromJson(fields.text("errors")).array().size();
    job.attempt = errors + (job.state == JobState::Claimed || job.state == JobState::Done ? 1 : 0);
    // `retries` counts down, and the last failure of a dead job does not lower it.
    job.maxAttempts =
        errors + wholeNumber(fields.number("retries_left")) + (job.state == JobState::Dead ? 0 : 1);
    if (job.lane && read.queue.lanes[*job.lane].isReady && errors == 0) {
        // `delay` is the due time.
        job.time = fields.has("delay") ? std::nullopt : fields.time("added");
        snapshot.readySince = fields.time("delay") <= now ? fields.time("delay") : std::nullopt;
    }
}

Task<JobDetails> BeeQueueCode::readJobDetails(QueueReader& reader, DescribedQueue queue, Job job) const
{
    ReadBatch batch;
    batch.requestField("record", queue.keyEndingIn("jobs"), job.id, maxShownBytes);
    const BatchReplies replies = co_await reader.read(batch);
    const QByteArrayList options =
        fieldsExcept(RawJson(replies.at("record").bytes).raw("options"), {"stacktraces", "timestamp"});
    co_return JobDetails{.options = options.isEmpty() ? QByteArray() : '{' + options.join(',') + '}'};
}

} // namespace

const LibraryCode& beeQueueCode()
{
    static const BeeQueueCode code;
    return code;
}

} // namespace scoreline::queues
