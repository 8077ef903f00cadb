#include "models/queues/actions/node_queue_planner.h"

#include "models/base/values/bytes.h"
#include "models/base/values/raw_json.h"

namespace scoreline::queues {

Task<JobDraft> NodeQueuePlanner::draftOf(FoundJob job)
{
    const Command read("HMGET", key(job.id), "name", "data", "opts");
    const Reply record = co_await client().call(read);
    if (record.at(1).isNil()) {
        co_return fail(ErrorKind::Conflict, tr("The job's record no longer exists."));
    }
    co_return JobDraft{.name = record.at(0).bytes == "__default__" ? QByteArray() : record.at(0).bytes,
                       .payload = record.at(1).bytes,
                       .options = record.at(2).bytes};
}

Task<NodeQueuePlanner::NumberedJob> NodeQueuePlanner::numberJob(QByteArray id)
{
    const Command counting(id.isEmpty() ? "INCR" : "GET", key("id"));
    const Reply counter = co_await client().call(counting);
    if (id.isEmpty()) {
        co_return NumberedJob{QByteArray::number(counter.integer), counter.integer};
    }
    const qint64 last = counter.bytes.toLongLong();
    if (id.toLongLong() > last + 1 && QByteArray::number(id.toLongLong()) == id) {
        co_return fail(ErrorKind::BadInput,
                       tr("The queue would later give the id %1 to another job.").arg(previewText(id)),
                       tr("Use an id that is not a number."));
    }
    NumberedJob job{id, last + 1};
    job.writes << Command("INCR", key("id"));
    co_return job;
}

Result<Done> NodeQueuePlanner::checkIdIsNoKey(const QByteArray& id)
{
    static const QList<QByteArray> keys =
        QByteArray(
            "active completed delayed drained events failed id limiter marker meta meta-paused metrics "
            "paused pc prioritized priority repeat stalled stalled-check wait waiting waiting-children")
            .split(' ');
    if (keys.contains(id.split(':').first()) || id.endsWith(":lock") || id.endsWith(":logs")) {
        return fail(ErrorKind::BadInput,
                    tr("The id %1 would name one of the queue's own keys.").arg(previewText(id)),
                    tr("Use another."));
    }
    return Done{};
}

Result<QByteArray> NodeQueuePlanner::payloadOf(const JobDraft& draft) const
{
    return checkedJson(draft.payload.trimmed().isEmpty() ? "{}" : draft.payload, queue().library->title);
}

QByteArrayList NodeQueuePlanner::optionsOf(const JobDraft& draft, qint64 usualAttempts)
{
    // A copy is a job by itself: it has no schedule, no parent, and is no duplicate.
    QByteArrayList options = fieldsExcept(
        draft.options, {"attempts", "cpof", "de", "debounce", "delay", "fpof", "idof", "jobId", "parent",
                        "prevMillis", "rdof", "repeat", "repeatJobKey", "timestamp", "tm"});
    const std::optional<double> copied = RawJson(draft.options).number("attempts");
    options << "\"attempts\":" + (draft.maxAttempts || !copied
                                      ? QByteArray::number(draft.maxAttempts.value_or(usualAttempts))
                                      : scoreText(*copied));
    if (!draft.id.isEmpty()) {
        options << "\"jobId\":" + quotedJson(draft.id);
    }
    return options;
}

bool NodeQueuePlanner::isLifo(const QByteArray& options)
{
    return options.contains("\"lifo\"") && RawJson(options).raw("lifo") == "true";
}

} // namespace scoreline::queues
