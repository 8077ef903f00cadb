#include "models/base/values/bytes.h"
#include "models/queues/libraries/all_libraries.h"

#include <QJsonArray>
#include <QJsonDocument>

namespace scoreline::queues {
namespace {

class BeeQueueCode : public LibraryCode {
public:
    void refineJob(const JobRead& read, const BatchReplies& replies, double now) const override;
    Task<RunNowPlan> planRunNow(QueueReader& reader, DescribedQueue queue,
                                JobSnapshot snapshot) const override;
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

Task<RunNowPlan> BeeQueueCode::planRunNow(QueueReader& /*reader*/, DescribedQueue queue,
                                          JobSnapshot snapshot) const
{
    const QByteArray id = snapshot.job.id;
    const QList<Command> writes{Command("LPUSH", queue.keyEndingIn("waiting"), id),
                                Command("ZREM", queue.keyEndingIn("delayed"), id)};
    const Command call(
        runNowScriptOf(queue),
        {queue.keyEndingIn("delayed"), queue.keyEndingIn("jobs"), queue.keyEndingIn("waiting")},
        {id, scoreText(*snapshot.item.score)});
    co_return RunNowPlan{tr("The job %1 moves to the waiting list, as when bee-queue activates a delayed "
                            "job. That wakes an idle worker.")
                             .arg(previewText(id)),
                         linesOf(writes), QStringList(), call};
}

} // namespace

const LibraryCode& beeQueueCode()
{
    static const BeeQueueCode code;
    return code;
}

} // namespace scoreline::queues
