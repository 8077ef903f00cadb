#include "models/queues/status/job_records.h"

#include "models/base/values/bytes.h"
#include "models/queues/status/library_code.h"

#include <cmath>

namespace scoreline::queues {
namespace {

using RecordKind = RecordDescription::Kind;

const RecordDescription& recordDescriptionOf(const DescribedQueue& queue, const JobSnapshot& snapshot)
{
    return queue.lanes[snapshot.job.lane.value_or(0)].record;
}

QByteArray firstStepOf(const QByteArray& path)
{
    return path.split('/').first();
}

/// The fields of a job's hash to read: the small ones together, and each large one after its length.
struct HashFields {
    HashFields(const LibraryDescription& library, const RecordDescription& record, Depth depth)
    {
        for (const auto [name, paths] : library.fields.asKeyValueRange()) {
            if (((name == "payload" || name == "data") && depth < Depth::Content) ||
                (name == "error" && depth == Depth::Row)) {
                continue;
            }
            for (const QByteArray& field : mapped(paths, firstStepOf)) {
                QList<QByteArray>& list = record.largeFields.contains(field) ? large : small;
                if (!list.contains(field)) {
                    list.append(field);
                }
            }
        }
        std::ranges::sort(small);
    }

    QList<QByteArray> small;
    QList<QByteArray> large;
};

class RecordReads {
public:
    RecordReads(const DescribedQueue& queue, Depth depth)
        : m_queue(queue), m_depth(depth), m_hashFields(*queue.library, queue.lanes.first().record, depth)
    {
    }

    void request(ReadBatch& batch, const JobSnapshot& snapshot, qsizetype index) const
    {
        const RecordDescription& record = recordDescriptionOf(m_queue, snapshot);
        const QByteArray key = m_queue.key(record.key, snapshot.job.id);
        const qint64 maxBytes = m_depth == Depth::Full ? maxShownBytes : maxRowBytes;
        if (record.kind == RecordKind::Hash) {
            batch.request("record", Command(QList<QByteArray>{"HMGET", key} + m_hashFields.small), index);
            for (const QByteArray& field : m_hashFields.large) {
                batch.requestField("field " + field, key, field, maxBytes, index);
            }
        } else if (record.kind == RecordKind::HashField) {
            batch.requestField("record", key, m_queue.key(record.field, snapshot.job.id), maxBytes, index);
        } else if (record.kind == RecordKind::String) {
            batch.request("record", Command("GETRANGE", key, 0, m_depth >= Depth::Content ? maxBytes : 0),
                          index);
        }
    }

    void take(JobSnapshot& snapshot, const BatchReplies& replies, qsizetype index) const
    {
        const RecordDescription& record = recordDescriptionOf(m_queue, snapshot);
        const Reply& stored = replies.at("record", index);
        if (record.kind == RecordKind::Member) {
            snapshot.fields = JobFields(*m_queue.library, snapshot.item.member, record.root);
        } else if (record.kind == RecordKind::Hash) {
            takeHash(snapshot, replies, index);
        } else if (record.kind != RecordKind::None) {
            snapshot.fields = JobFields(*m_queue.library, stored.bytes, record.root);
            snapshot.setRecord(!stored.bytes.isEmpty() || replies.oversize("record", index),
                               replies.failure("record", index));
        }
    }

    /// The name of the read that has this field of the job.
    [[nodiscard]] QByteArray readOf(const QByteArray& field) const
    {
        const QByteArray first = firstStepOf(m_queue.library->fields.value(field).value(0));
        return m_hashFields.large.contains(first) ? "field " + first : QByteArray("record");
    }

private:
    void takeHash(JobSnapshot& snapshot, const BatchReplies& replies, qsizetype index) const
    {
        QHash<QByteArray, QByteArray> hash;
        const Reply& stored = replies.at("record", index);
        for (qsizetype field = 0; field < stored.size(); ++field) {
            if (!stored.at(field).isNil()) {
                hash.insert(m_hashFields.small.value(field), stored.at(field).bytes);
            }
        }
        snapshot.setRecord(!hash.isEmpty(), replies.failure("record", index));
        for (const QByteArray& field : m_hashFields.large) {
            hash.insert(field, replies.at("field " + field, index).bytes);
        }
        snapshot.fields = JobFields(*m_queue.library, hash);
    }

    const DescribedQueue& m_queue;
    Depth m_depth;
    HashFields m_hashFields;
};

void fillCommonFields(JobSnapshot& snapshot, bool isReady)
{
    Job& job = snapshot.job;
    const JobFields& fields = snapshot.fields;
    job.queueName = snapshot.queue = fields.text("queue");
    job.name = fields.text("name");
    job.owner = previewText(fields.text("worker"));
    job.attempt = wholeNumber(fields.number("attempts"));
    if (const std::optional<double> attempts = fields.number("max_attempts")) {
        job.maxAttempts = wholeNumber(attempts);
    } else if (const std::optional<double> retries = fields.number("max_retries")) {
        job.maxAttempts = wholeNumber(retries) + 1;
    }
    if (job.state != JobState::Done) {
        job.lastError = fields.error().left(maxShownBytes);
    }
    if (job.state == JobState::Claimed) {
        job.claimedAt = fields.time("started");
    } else if (isReady) {
        job.time = fields.time("ready");
    }
}

void addEvents(JobSnapshot& snapshot)
{
    const Job& job = snapshot.job;
    const JobFields& fields = snapshot.fields;
    const bool isDone = job.state == JobState::Done;
    snapshot.addEvent(fields.time("added"), tr("added"));
    snapshot.addEvent(fields.time("ready"),
                      fields.has("queue") ? tr("put in the queue %1").arg(previewText(fields.text("queue")))
                                          : tr("enqueued"));
    snapshot.addEvent(fields.time("first_failed"), tr("failed for the first time"), true);
    snapshot.addEvent(fields.time("last_failed"),
                      fields.has("first_failed") ? tr("failed again") : tr("failed"), true);
    snapshot.addEvent(fields.time("started"),
                      job.owner.isEmpty() ? tr("started") : tr("started by %1").arg(job.owner));
    snapshot.addEvent(fields.time("finished"), isDone ? tr("completed") : tr("failed"), !isDone);
}

void fillDetails(JobSnapshot& snapshot, const RecordReads& reads, const BatchReplies& replies)
{
    snapshot.job.data = snapshot.fields.text("data");
    if (snapshot.fields.has("payload")) {
        snapshot.setPayload(snapshot.fields.text("payload"));
    } else if (replies.at(reads.readOf("payload")).type != Reply::Type::Array) {
        snapshot.setPayload(replies, reads.readOf("payload"));
    }
    if (reads.readOf("error") != reads.readOf("payload") && replies.oversize(reads.readOf("error"))) {
        snapshot.job.lastError = tr("an error that is too long to show").toUtf8();
    }
}

} // namespace

QByteArray jobIdIn(const DescribedQueue& queue, const LibraryLane& lane, const QByteArray& member)
{
    const bool hasId = lane.holdsWholeJobs() && queue.library->fields.contains("id");
    const QByteArray id = hasId ? JobFields(*queue.library, member, lane.record.root).text("id") : member;
    return id.isEmpty() ? member : id;
}

JobSnapshot snapshotOf(const DescribedQueue& queue, qsizetype lane, const BackingKeyItem& item)
{
    const LibraryLane& layout = queue.lanes[lane];
    JobSnapshot snapshot{.job = {.id = jobIdIn(queue, layout, item.member),
                                 .state = layout.state,
                                 .libraryState = layout.title,
                                 .lane = lane,
                                 .place = {item.key, item.member, item.score}},
                         .item = item};
    // Except as due times, infinity and -1 mean "never".
    if (layout.shown.key && item.score &&
        (layout.meaning == Meaning::Due || (std::isfinite(*item.score) && *item.score > 0))) {
        snapshot.job.time = queue.timeOf(lane, *item.score);
    }
    return snapshot;
}

QList<JobSnapshot> snapshotsIn(const DescribedQueue& queue, qsizetype lane, const Reply& reply,
                               qsizetype backingKey)
{
    if (reply.isNil()) {
        return {};
    }
    return mapped(itemsIn(queue.lanes[lane].backingKeys[backingKey], reply),
                  [&](const BackingKeyItem& item) { return snapshotOf(queue, lane, item); });
}

Task<QList<JobSnapshot>> readRecords(QueueReader& reader, DescribedQueue queue, QList<JobSnapshot> snapshots,
                                     Depth depth)
{
    if (snapshots.isEmpty()) {
        co_return snapshots;
    }
    const RecordReads reads(queue, depth);
    ReadBatch batch;
    for (qsizetype index = 0; index < snapshots.size(); ++index) {
        queue.code->addJobReads({queue, snapshots[index], depth, index}, batch);
        reads.request(batch, snapshots[index], index);
    }
    const BatchReplies replies = co_await reader.read(batch);
    for (qsizetype index = 0; index < snapshots.size(); ++index) {
        JobSnapshot& snapshot = snapshots[index];
        const LibraryLane* lane = snapshot.job.lane ? &queue.lanes.at(*snapshot.job.lane) : nullptr;
        const bool isReady = lane != nullptr && lane->isReady;
        reads.take(snapshot, replies, index);
        fillCommonFields(snapshot, isReady);
        if (depth == Depth::Full) {
            fillDetails(snapshot, reads, replies);
        }
        if (depth == Depth::Content) {
            snapshot.job.excerpt = snapshot.fields.text(snapshot.fields.has("data") ? "data" : "payload");
        }
        queue.code->refineJob({queue, snapshot, depth, index}, replies, reader.realNow());
        if (isReady && !snapshot.readySince) {
            snapshot.readySince = snapshot.job.time;
        }
        if (depth == Depth::Full) {
            addEvents(snapshot);
            snapshot.job.attempts = queue.code->attemptsIn(snapshot.fields, snapshot.job.state);
            for (JobAttempt& attempt : snapshot.job.attempts) {
                attempt.worker = snapshot.job.owner;
            }
        }
    }
    co_return snapshots;
}

} // namespace scoreline::queues
