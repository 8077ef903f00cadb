#include "models/base/values/bytes.h"
#include "models/base/values/number_text.h"
#include "models/base/values/time_text.h"
#include "models/queues/libraries/all_libraries.h"
#include "models/queues/libraries/blocked_jobs.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QRegularExpression>

namespace scoreline::queues {
namespace {

enum RqLane {
    ScheduledRegistry,
    Queued,
    DeferredRegistry,
    StartedRegistry,
    FinishedRegistry,
    FailedRegistry
};

/// zlib compresses at most about 1000:1, so this also bounds the decompressed size.
constexpr qint64 maxPackedBytes = qint64{16} * 1024;

class RqCode : public LibraryCode {
public:
    void addJobReads(const JobRead& read, ReadBatch& batch) const override;
    void refineJob(const JobRead& read, const BatchReplies& replies, double now) const override;
    Task<QList<JobSnapshot>> resolveIds(QueueReader& reader, DescribedQueue queue,
                                        QList<JobSnapshot> snapshots) const override;
    [[nodiscard]] bool isAliasOf(const QByteArray& member, const QByteArray& id) const override;
    Task<WorkerList> readWorkers(QueueReader& reader, DescribedQueue queue) const override;
    Task<QList<QueueProblem>> findProblems(QueueReader& reader, DescribedQueue queue,
                                           double now) const override;
    Task<RunNowPlan> planRunNow(QueueReader& reader, DescribedQueue queue,
                                JobSnapshot snapshot) const override;
};

/// RQ 2 lists a running job as `ID:execution`.
std::optional<QByteArray> jobOfExecution(const QByteArray& member)
{
    static const QRegularExpression form("^([^:]+):[0-9a-f]{32}$");
    const QRegularExpressionMatch match = form.match(QString::fromLatin1(member));
    return match.hasMatch() ? std::optional(match.captured(1).toLatin1()) : std::nullopt;
}

/// The traceback's last line, which names the error, followed by the whole traceback.
QByteArray errorFrom(const QByteArray& packed)
{
    if (packed.isEmpty()) {
        return {};
    }
    if (packed.size() > maxPackedBytes) {
        return tr("an error that is too long to show").toUtf8();
    }
    // qUncompress() expects a four-byte size estimate before the data.
    const QByteArray text = packed.startsWith('x')
                                ? qUncompress(QByteArray("\0\0\x10\0", 4) + packed).trimmed()
                                : packed.trimmed();
    const qsizetype lastBreak = text.lastIndexOf('\n');
    return (lastBreak < 0 ? text : text.sliced(lastBreak + 1) + "\n\n" + text).left(maxShownBytes);
}

QByteArray rqRecordOf(const DescribedQueue& queue, const QByteArray& id)
{
    return queue.key(queue.lanes.first().record.key, id);
}

Command readLastResult(const DescribedQueue& queue, const QByteArray& id)
{
    return Command("XREVRANGE", queue.address.prefix + "rq:results:" + id, "+", "-", "COUNT", 1);
}

/// Earlier versions keep the error in the job's hash, and later ones in its results.
QByteArray rqErrorOf(const Reply& lastResult, const QByteArray& inHash)
{
    const QByteArray result = QByteArray::fromBase64(lastResult.at(0).at(1).field("exc_string").bytes);
    return errorFrom(result.isEmpty() ? inHash : result);
}

void addRqNotes(JobSnapshot& snapshot, const BatchReplies& replies)
{
    Job& job = snapshot.job;
    const JobFields& fields = snapshot.fields;
    if (job.lastError.isEmpty() && replies.failure("result")) {
        snapshot.notes << cannotTellText(tr("what its last error was"), *replies.failure("result"));
    }
    if (const qint64 left = wholeNumber(fields.number("retries_left"));
        left > 0 && job.lane != FinishedRegistry) {
        snapshot.notes << countText(left, tr("It has %1 retry left."), tr("It has %1 retries left."));
    }
    if (fields.has("rate_limit")) {
        snapshot.notes
            << tr("It is subject to the rate limit %1.").arg(previewText(fields.text("rate_limit")));
        job.canRunNow = false;
    }
    if (!job.lane && fields.text("status") == "canceled") {
        job.state = JobState::Cancelled;
    } else if (!job.lane && snapshot.record == Presence::Present) {
        snapshot.notes << tr("Its record has the status %1 and the queue %2.")
                              .arg(previewText(fields.text("status")), previewText(fields.text("queue")));
    }
}

Task<WorkerList> fetchRqWorkers(QueueReader& reader, QByteArray set, QByteArray prefix)
{
    const QList<QByteArray> names = co_await readNames(reader, set);
    ReadBatch batch;
    for (const QByteArray& name : names) {
        batch.request(name, Command("HMGET", name.startsWith(prefix) ? name : prefix + name, "last_heartbeat",
                                    "death", "state", "queues"));
    }
    const BatchReplies replies = co_await reader.read(batch);
    co_await replies.checkAll();
    WorkerList list{.isKnown = true};
    for (const QByteArray& name : names) {
        const Reply& fields = replies.at(name);
        if (const std::optional<double> heartbeat = millisecondsIn(fields.at(0).bytes);
            heartbeat && fields.at(1).isNil()) {
            list.workers.append({.name = name,
                                 .queues = fields.at(3).bytes.split(','),
                                 .heartbeat = heartbeat,
                                 .isBusy = fields.at(2).bytes == "busy"});
        }
    }
    co_return list;
}

void RqCode::addJobReads(const JobRead& read, ReadBatch& batch) const
{
    if (read.depth != Depth::Row && read.snapshot.job.lane == FailedRegistry) {
        batch.request("result", readLastResult(read.queue, read.snapshot.job.id), read.index);
    }
}

void RqCode::refineJob(const JobRead& read, const BatchReplies& replies, double /*now*/) const
{
    Job& job = read.snapshot.job;
    const JobFields& fields = read.snapshot.fields;
    // The description stands in for the payload, because the arguments are a pickle.
    job.name.truncate(job.name.contains('(') ? job.name.indexOf('(') : job.name.size());
    job.attempt =
        std::max<qint64>(wholeNumber(fields.number("retries")) + (job.lane == StartedRegistry ? 1 : 0),
                         fields.has("started") ? 1 : 0);
    if (job.lane != FinishedRegistry) {
        job.lastError = rqErrorOf(replies.at("result", read.index), fields.text("error"));
    }
    if (read.depth == Depth::Full) {
        addRqNotes(read.snapshot, replies);
    }
}

Task<QList<JobSnapshot>> RqCode::resolveIds(QueueReader& reader, DescribedQueue queue,
                                            QList<JobSnapshot> snapshots) const
{
    // In RQ 1, a job's own id can look like `ID:execution`.
    ReadBatch batch;
    for (qsizetype index = 0; index < snapshots.size(); ++index) {
        const Job& job = snapshots[index].job;
        if (job.lane == StartedRegistry && jobOfExecution(job.id)) {
            batch.request("is a job", Command("EXISTS", rqRecordOf(queue, job.id)), index);
        }
    }
    const BatchReplies results = co_await reader.read(batch);
    for (qsizetype index = 0; index < snapshots.size(); ++index) {
        if (results.count("is a job", index) == 0) {
            snapshots[index].job.id = *jobOfExecution(snapshots[index].job.id);
        }
    }
    co_return snapshots;
}

bool RqCode::isAliasOf(const QByteArray& member, const QByteArray& id) const
{
    return jobOfExecution(member) == id;
}

Task<WorkerList> RqCode::readWorkers(QueueReader& reader, DescribedQueue queue) const
{
    const QByteArray set = queue.key(queue.library->workersKey);
    return reader.readOnce<WorkerList>("workers " + set, [&reader, set, prefix = queue.address.prefix] {
        return fetchRqWorkers(reader, set, prefix);
    });
}

Task<QList<QueueProblem>> RqCode::findProblems(QueueReader& reader, DescribedQueue queue,
                                               double /*now*/) const
{
    const BackingKey deferred = queue.lanes.at(DeferredRegistry).backingKeys.first();
    ReadBatch batch;
    batch.request("total", deferred.readSize());
    batch.request("jobs", deferred.readRange(0, blockedJobsChecked));
    const BatchReplies listed = co_await reader.readUnmeasured(batch);
    co_await listed.checkAll();
    const QList<Member> jobs = membersOf(listed.at("jobs"));
    for (const Member& job : jobs) {
        batch.request(job.name, Command("HMGET", rqRecordOf(queue, job.name), "dependency_ids",
                                        "allow_dependency_failures"));
    }
    const BatchReplies records = co_await reader.read(batch);
    co_await records.checkAll();
    QList<BlockedJob> suspects;
    for (const Member& job : jobs) {
        const QJsonArray ids = QJsonDocument::fromJson(records.at(job.name).at(0).bytes).array();
        for (qsizetype index = 0; records.at(job.name).at(1).bytes != "1" &&
                                  index < std::min<qsizetype>(ids.size(), dependenciesChecked);
             ++index) {
            const QByteArray id = ids[index].toString().toUtf8();
            batch.request("job", Command("HMGET", rqRecordOf(queue, id), "status", "origin", "exc_info"),
                          suspects.size());
            batch.request("result", readLastResult(queue, id), suspects.size());
            suspects.append({job.name, id});
        }
    }
    const BatchReplies dependencies = co_await reader.read(batch);
    QList<BlockedJob> blocked;
    for (qsizetype index = 0; index < suspects.size(); ++index) {
        if (const std::optional<Error> failure = dependencies.failure("job", index)) {
            co_return fail(*failure);
        }
        // A dependency that has no record may have finished and expired.
        const Reply& record = dependencies.at("job", index);
        if (QList<QByteArray>{"failed", "stopped"}.contains(record.at(0).bytes)) {
            blocked.append({suspects[index].id, suspects[index].dependency, record.at(1).bytes,
                            rqErrorOf(dependencies.at("result", index), record.at(2).bytes)});
        }
    }
    co_return blockedProblem(blocked, tr("dependency"), DeferredRegistry, listed.count("total").value_or(0));
}

Task<RunNowPlan> RqCode::planRunNow(QueueReader& reader, DescribedQueue queue, JobSnapshot snapshot) const
{
    const QByteArray id = snapshot.job.id;
    const QByteArray record = queue.key(queue.lanes.first().record.key, id);
    const QByteArray list = queue.lanes.at(Queued).backingKeys.first().key;
    const QByteArray registry = queue.key(queue.library->registry.key);
    const Reply stored = co_await reader.session().client.call(
        Command("HMGET", record, "ttl", "enqueue_at_front", "enqueue_at_front_on_retry", "ended_at"));
    const QByteArray time = isoText(reader.session().clock.runningTime()).toLatin1().left(23) + "000Z";
    const qint64 lifetime = std::max<qint64>(wholeNumber(stored.at(0).score()), 0);
    const bool isRetryForFront = stored.at(2).bytes == "1" && !stored.at(3).bytes.isEmpty();
    const char* push = stored.at(1).bytes == "1" || isRetryForFront ? "LPUSH" : "RPUSH";

    QList<Command> writes{
        Command("SADD", registry, list),
        Command("HSET", record, "status", "queued", "origin", queue.address.name, "enqueued_at", time)};
    if (lifetime > 0) {
        writes << Command("EXPIRE", record, lifetime);
    }
    writes << Command(push, list, id) << Command("ZREM", snapshot.item.key, id);
    const Command call(
        runNowScriptOf(queue), {snapshot.item.key, record, list, registry},
        {id, scoreText(*snapshot.item.score), queue.address.name, time, QByteArray::number(lifetime), push});
    co_return RunNowPlan{tr("The job %1 moves to its queue, as when RQ's scheduler enqueues it. This works "
                            "without a running scheduler.")
                             .arg(previewText(id)),
                         linesOf(writes), QStringList(), call};
}

} // namespace

const LibraryCode& rqCode()
{
    static const RqCode code;
    return code;
}

} // namespace scoreline::queues
