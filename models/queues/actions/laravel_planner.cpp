#include "models/base/decoding/value_tree.h"
#include "models/base/values/bytes.h"
#include "models/base/values/raw_json.h"
#include "models/queues/actions/planners.h"

#include <QUuid>

namespace scoreline::queues {
namespace {

class LaravelPlanner : public ActionPlanner {
public:
    using ActionPlanner::ActionPlanner;

    [[nodiscard]] QString effectOf(JobAction action) const override;
    Task<PlannedBatch> plan(JobAction action, QList<FoundJob> jobs, QByteArray consumer,
                            FlowNotes& flows) override;
    Task<PlannedAddition> planAddition(JobDraft draft) override;
    Task<JobDraft> draftOf(FoundJob job) override { co_return JobDraft{.payload = job.item.member}; }

private:
    [[nodiscard]] QByteArray list() const
    {
        return std::ranges::find_if(queue().lanes, &LibraryLane::isReady)->backingKeys.first().key;
    }
    /// A blocked worker waits for this list, which has one item for each pending job.
    [[nodiscard]] Command notification() const { return Command("RPUSH", list() + ":notify", 1); }
};

/// The fields of a job whose payload is given whole.
Result<QByteArrayList> fieldsOfWholeJob(const QByteArray& payload, bool replacesTries)
{
    const RawJson job(payload);
    if (job.text("job").isEmpty() || job.raw("data").isEmpty()) {
        return fail(
            ErrorKind::BadInput,
            tr("Without a name, the payload must be a whole Laravel job, with job and data."),
            tr("Give the name of a handler, such as App\\Jobs\\Report@fire, or copy an existing job."));
    }
    // An encrypted command is Base64.
    ValueTree unused;
    if (const QByteArray command = RawJson(job.raw("data")).text("command");
        command.startsWith("O:") && !parsePhp(command, unused)) {
        return fail(ErrorKind::BadInput, tr("PHP could not unserialize this job's command."),
                    tr("In s:5:\"hello\", the number must be the text's length in bytes."));
    }
    return fieldsExcept(payload, {"attempts", "createdAt", "delay", "id", "pushedAt", "uuid",
                                  replacesTries ? "maxTries" : ""});
}

QString LaravelPlanner::effectOf(JobAction action) const
{
    return (action == JobAction::Remove ? tr("A job is taken from its list or its set.")
                                        : tr("A job moves to its queue, as when a worker finds it due.")) +
           u' ' + tr("Horizon's own lists of jobs are not changed.");
}

Task<PlannedBatch> LaravelPlanner::plan(JobAction action, QList<FoundJob> jobs, QByteArray /*consumer*/,
                                        FlowNotes& /*flows*/)
{
    PlannedBatch batch;
    for (const FoundJob& job : std::as_const(jobs)) {
        PlannedJob& planned = batch.jobs.emplaceBack(takeFromLane(job));
        if (action != JobAction::Remove) {
            planned.write.writes.prepend(notification());
            planned.write.writes.prepend(Command("RPUSH", list(), job.item.member));
        } else if (queue().lanes[job.lane].isReady && planned.skipReason.isEmpty()) {
            planned.write.writes << Command("LPOP", list() + ":notify");
            planned.undo.first().writes << notification();
        }
    }
    co_return batch;
}

Task<PlannedAddition> LaravelPlanner::planAddition(JobDraft draft)
{
    constexpr int idBytes = 16;
    const QByteArray typed = draft.payload.trimmed().isEmpty() ? "\"\"" : draft.payload;
    const QByteArray payload = co_await checkedJson(typed, queue().library->title);
    PlannedAddition addition{draft.id.isEmpty() ? QUuid::createUuid().toByteArray(QUuid::WithoutBraces)
                                                : draft.id};
    QByteArrayList fields;
    if (draft.name.isEmpty()) {
        fields = co_await fieldsOfWholeJob(payload, draft.maxAttempts.has_value());
    } else {
        fields << "\"displayName\":" + quotedJson(draft.name.split('@').first())
               << "\"job\":" + quotedJson(draft.name)
               << R"("maxExceptions":null,"failOnTimeout":false,"backoff":null,"timeout":null,"data":)" +
                      payload;
    }
    if (draft.maxAttempts || !draft.name.isEmpty()) {
        fields << "\"maxTries\":" + (draft.maxAttempts ? QByteArray::number(*draft.maxAttempts) : "null");
    }
    const QByteArray job = "{\"uuid\":" + quotedJson(addition.id) + ',' + fields.join(',') +
                           ",\"id\":" + quotedJson(randomHex(idBytes)) + ",\"attempts\":0}";
    if (draft.delay > Duration()) {
        const qint64 due = realNow() / 1000 + std::chrono::ceil<std::chrono::seconds>(draft.delay).count();
        addition.write.writes << Command("ZADD", list() + ":delayed", due, job);
    } else {
        addition.write.writes << Command("RPUSH", list(), job) << notification();
    }
    co_return addition;
}

} // namespace

std::unique_ptr<ActionPlanner> laravelPlanner(Session& session, const DescribedQueue& queue)
{
    return std::make_unique<LaravelPlanner>(session, queue);
}

} // namespace scoreline::queues
