#include "models/base/decoding/compression.h"
#include "models/base/decoding/decoding.h"
#include "models/base/values/bytes.h"
#include "models/base/values/number_text.h"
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

class RqCode : public LibraryCode {
public:
    void addJobReads(const JobRead& read, ReadBatch& batch) const override;
    void refineJob(const JobRead& read, const BatchReplies& replies, double now) const override;
    Task<QList<JobSnapshot>> resolveIds(QueueReader& reader, DescribedQueue queue,
                                        QList<JobSnapshot> snapshots) const override;
    [[nodiscard]] bool isAliasOf(const QByteArray& member, const QByteArray& id) const override;
    Task<JobDetails> readJobDetails(QueueReader& reader, DescribedQueue queue, Job job) const override;
    [[nodiscard]] QByteArray idOfMember(qsizetype lane, const QByteArray& member) const override;
    [[nodiscard]] std::optional<Command> errorRead(const DescribedQueue& queue,
                                                   const FoundJob& job) const override;
    void refineFoundJob(FoundJob& job, const Reply& error) const override;
    Task<WorkerList> readWorkers(QueueReader& reader, DescribedQueue queue) const override;
    Task<QList<QueueProblem>> findProblems(QueueReader& reader, DescribedQueue queue,
                                           double now) const override;
};

/// RQ 2 lists a running job as `ID:execution`.
std::optional<QByteArray> jobOfExecution(const QByteArray& member)
{
    static const QRegularExpression form("^([^:]+):[0-9a-f]{32}$");
    const QRegularExpressionMatch match = form.match(QString::fromLatin1(member));
    return match.hasMatch() ? std::optional(match.captured(1).toLatin1()) : std::nullopt;
}

/// The line that names the error, followed by the whole traceback.
QByteArray errorFrom(const QByteArray& packed)
{
    const std::optional<Decompressed> inflated = decompressFrame(packed, maxDecodedBytes);
    if (inflated && inflated->isTooLarge) {
        return tr("an error that is too long to show").toUtf8();
    }
    const QByteArray text = (inflated ? inflated->bytes : packed).trimmed();
    // A message may have several lines. It starts at the first line after the indented frames.
    const QByteArrayList lines = text.split('\n');
    qsizetype message = lines.size() - 1;
    for (qsizetype line = 1; line < lines.size(); ++line) {
        const bool followsFrame =
            lines[line - 1].startsWith("  File ") ||
            (line > 1 && lines[line - 1].startsWith("    ") &&
             (lines[line - 2].startsWith("  File ") || lines[line - 1].trimmed().endsWith('^')));
        message = followsFrame && !lines[line].startsWith(' ') ? line : message;
    }
    return (lines.size() == 1 ? text : lines[message] + "\n\n" + text).left(maxShownBytes);
}

/// From a job's description, which is the call as text.
QByteArray functionIn(const QByteArray& description)
{
    return description.left(description.contains('(') ? description.indexOf('(') : description.size());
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
    const QByteArray keyStart = "rq:worker:";
    WorkerList list{.isKnown = true};
    for (const QByteArray& name : names) {
        const Reply& fields = replies.at(name);
        if (const std::optional<double> heartbeat = millisecondsIn(fields.at(0).bytes);
            heartbeat && fields.at(1).isNil()) {
            list.workers.append(
                {.name = name.mid(name.contains(keyStart) ? name.indexOf(keyStart) + keyStart.size() : 0),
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
    job.name = functionIn(job.name);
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

Task<JobDetails> RqCode::readJobDetails(QueueReader& reader, DescribedQueue queue, Job job) const
{
    constexpr qint64 relativesShown = 20;
    const QList<QByteArray> optionNames{"timeout",     "ttl",          "result_ttl",
                                        "failure_ttl", "retries_left", "retry_intervals"};
    const QByteArray key = rqRecordOf(queue, job.id);
    ReadBatch batch;
    batch.request("options", Command(QList<QByteArray>{"HMGET", key} + optionNames));
    batch.request("last result", readLastResult(queue, job.id));
    batch.request("dependents", Command("SRANDMEMBER", key + ":dependents", relativesShown));
    batch.request("count", Command("SCARD", key + ":dependents"));
    batch.requestField("result", key, "result", maxShownBytes);
    batch.requestField("dependencies", key, "dependency_ids", maxShownBytes);
    const BatchReplies replies = co_await reader.read(batch);
    const Reply& returned = replies.at("last result").at(0).at(1).field("return_value");
    JobDetails details{.result = returned.isNil() ? replies.at("result").bytes
                                                  : QByteArray::fromBase64(returned.bytes),
                       .moreChildren = replies.count("count").value_or(0) - replies.at("dependents").size()};
    for (qsizetype index = 0; index < optionNames.size(); ++index) {
        if (const QByteArray& value = replies.at("options").at(index).bytes; !value.isEmpty()) {
            details.options += optionNames[index] + ": " + value + '\n';
        }
    }
    details.options = details.options.trimmed();
    if (const Result<Done> all = replies.checkAll(); !all) {
        details.unknowns << cannotTellText(tr("what its result and its dependencies are"), all.error());
    }

    const QJsonArray dependencies = QJsonDocument::fromJson(replies.at("dependencies").bytes).array();
    for (qsizetype index = 0; index < std::min<qsizetype>(dependencies.size(), relativesShown); ++index) {
        details.tree.append({.id = dependencies[index].toString().toUtf8()});
    }
    const int depth = details.tree.isEmpty() ? 0 : 1;
    details.tree.append({.id = job.id, .depth = depth});
    for (const Reply& dependent : replies.at("dependents").items) {
        details.tree.append({.id = dependent.bytes, .depth = depth + 1});
    }
    details.tree.resize(details.tree.size() > 1 ? details.tree.size() : 0);
    for (const RelatedJob& relative : std::as_const(details.tree)) {
        batch.request(relative.id,
                      Command("HMGET", rqRecordOf(queue, relative.id), "description", "status", "origin"));
    }
    const BatchReplies records = co_await reader.read(batch);
    for (RelatedJob& relative : details.tree) {
        const Reply& record = records.at(relative.id);
        const QString absent = records.failure(relative.id) ? tr("unknown") : tr("no longer kept");
        relative.queue = {queue.address.library, queue.address.prefix,
                          record.at(2).isNil() ? queue.address.name : record.at(2).bytes};
        relative.name = functionIn(record.at(0).bytes);
        relative.state = record.at(1).isNil() ? absent : previewText(record.at(1).bytes);
    }
    co_return details;
}

QByteArray RqCode::idOfMember(qsizetype lane, const QByteArray& member) const
{
    return lane == StartedRegistry ? jobOfExecution(member).value_or(member) : member;
}

std::optional<Command> RqCode::errorRead(const DescribedQueue& queue, const FoundJob& job) const
{
    return job.lane == FailedRegistry ? std::optional(readLastResult(queue, job.id)) : std::nullopt;
}

void RqCode::refineFoundJob(FoundJob& job, const Reply& error) const
{
    job.name = functionIn(job.name);
    job.error = rqErrorOf(error, job.error);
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

} // namespace

const LibraryCode& rqCode()
{
    static const RqCode code;
    return code;
}

} // namespace scoreline::queues
