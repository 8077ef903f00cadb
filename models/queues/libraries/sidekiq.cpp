#include "models/base/decoding/decoding.h"
#include "models/base/values/bytes.h"
#include "models/base/values/number_text.h"
#include "models/base/values/raw_json.h"
#include "models/queues/libraries/all_libraries.h"
#include "models/queues/libraries/sidekiq_cron.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>

namespace scoreline::queues {
namespace {

enum SidekiqLane { ScheduleSet, RetrySet, Enqueued, Busy, DeadSet };

/// With more busy threads than this, their jobs are only counted.
constexpr qint64 maxRunningJobsRead = 500;

class SidekiqCode : public LibraryCode {
public:
    void refineJob(const JobRead& read, const BatchReplies& replies, double now) const override;
    Task<WorkerList> readWorkers(QueueReader& reader, DescribedQueue queue) const override;
    void inspect(QueueEvidence& evidence) const override;
    Task<JobDetails> readJobDetails(QueueReader& reader, DescribedQueue queue, Job job) const override;
    [[nodiscard]] bool hasSchedules() const override { return true; }
    Task<ScheduleList> readSchedules(QueueReader& reader, DescribedQueue queue) const override
    {
        return readSidekiqCronJobs(reader, queue.address);
    }
};

QueueWorker processFrom(const QByteArray& identity, const Reply& fields)
{
    const QJsonObject info = QJsonDocument::fromJson(fields.at(0).bytes).object();
    // From version 8.1, the concurrency is a field of the hash.
    const double concurrency = fields.at(4).score().value_or(info["concurrency"].toDouble(infiniteScore));
    QueueWorker process{.name = identity,
                        .heartbeat = millisecondsIn(fields.at(1).bytes),
                        .isQuiet = fields.at(2).bytes == "true",
                        .isBusy = fields.at(3).score() >= concurrency};
    const QJsonArray queues = info["queues"].toArray();
    for (const auto& queue : queues) {
        process.queues.append(queue.toString().toUtf8());
    }
    // Sidekiq 8 is moving the list into its capsules.
    const QJsonObject capsules = info["capsules"].toObject();
    for (const auto& capsule : capsules) {
        const QStringList weighted = capsule.toObject().value("weights").toObject().keys();
        process.queues += mapped(weighted, [](const QString& queue) { return queue.toUtf8(); });
    }
    return process;
}

Task<WorkerList> fetchSidekiqProcesses(QueueReader& reader, DescribedQueue queue)
{
    const QList<QByteArray> identities = co_await readNames(reader, queue.key(queue.library->workersKey));
    LibraryLane& busy = queue.lanes[Busy];
    busy.setNames(queue.address, identities);
    ReadBatch batch;
    for (const QByteArray& identity : identities) {
        batch.request(identity, Command("HMGET", queue.address.prefix + identity, "info", "beat", "quiet",
                                        "busy", "concurrency"));
    }
    for (const BackingKey& work : std::as_const(busy.backingKeys)) {
        batch.request(work.key, work.readSize());
    }
    const BatchReplies described = co_await reader.read(batch);
    co_await described.checkAll();
    WorkerList list{.isKnown = true, .runningCount = 0};
    for (const QByteArray& identity : identities) {
        // A dead process stays in the set, but its hash expires.
        if (!described.at(identity).at(0).isNil()) {
            list.workers.append(processFrom(identity, described.at(identity)));
        }
    }
    busy.backingKeys.removeIf([&](const BackingKey& work) { return described.count(work.key) == 0; });
    for (const BackingKey& work : std::as_const(busy.backingKeys)) {
        *list.runningCount += described.count(work.key).value_or(0);
        batch.request(work.key, work.readFirst(4 * maxRunningJobsRead));
    }
    if (*list.runningCount > maxRunningJobsRead) {
        co_return list;
    }
    const BatchReplies threads = co_await reader.readUnmeasured(batch);
    QList<JobSnapshot> running;
    for (const BackingKey& work : std::as_const(busy.backingKeys)) {
        for (const BackingKeyItem& item : itemsIn(work, threads.at(work.key))) {
            running.append(snapshotOf(queue, Busy, item));
        }
    }
    if (threads.checkAll()) {
        list.running = co_await readRecords(reader, queue, running, Depth::Row);
    }
    co_return list;
}

void SidekiqCode::refineJob(const JobRead& read, const BatchReplies& /*replies*/, double /*now*/) const
{
    JobSnapshot& snapshot = read.snapshot;
    Job& job = snapshot.job;
    const std::optional<double> retries = snapshot.fields.number("retries");
    job.attempt = (retries ? wholeNumber(retries) + 1 : 0) + (job.lane == Busy ? 1 : 0);
    // `retry: true` means the default count, which only the process knows.
    if (snapshot.fields.text("max_retries") == "false") {
        job.maxAttempts = 1;
    }
    if (job.lane == Busy) {
        const QByteArray& hash = snapshot.item.key;
        job.owner = previewText(hash.first(hash.lastIndexOf(':')).mid(read.queue.address.prefix.size()));
    }
    if (read.depth != Depth::Full) {
        return;
    }
    if (!job.lane) {
        snapshot.notes << tr("Sidekiq does not keep jobs that succeeded, and lists a running job only after "
                             "its process's next heartbeat.");
    } else if (!RawJson(snapshot.item.member).isObject()) {
        snapshot.setPayload(snapshot.item.member);
        snapshot.notes << tr("It is not a JSON object, so Sidekiq cannot run it.");
    } else if (job.lane == DeadSet) {
        snapshot.addEvent(job.time, tr("moved to the dead set"), true);
    } else if (job.lane <= RetrySet) {
        snapshot.notes << tr("Sidekiq polls for due jobs only every few seconds.");
    }
}

Task<WorkerList> SidekiqCode::readWorkers(QueueReader& reader, DescribedQueue queue) const
{
    return reader.readOnce<WorkerList>("workers " + queue.key(queue.library->workersKey),
                                       [&reader, queue] { return fetchSidekiqProcesses(reader, queue); });
}

Task<JobDetails> SidekiqCode::readJobDetails(QueueReader& /*reader*/, DescribedQueue /*queue*/, Job job) const
{
    const RawJson stored(job.place.member);
    const QByteArray whole = job.lane == Busy ? stored.text("payload") : job.place.member;
    const QByteArrayList options =
        fieldsExcept(whole, {"args", "class", "created_at", "enqueued_at", "error_backtrace", "error_class",
                             "error_message", "failed_at", "jid", "retried_at"});
    JobDetails details{.options = options.isEmpty() ? QByteArray() : '{' + options.join(',') + '}'};
    // It is a list of lines, compressed and in Base64, and stored only for a job with the option `backtrace`.
    const QJsonArray frames =
        QJsonDocument::fromJson(decode(RawJson(whole).text("error_backtrace")).content).array();
    for (const auto& frame : frames) {
        details.stackTrace +=
            (details.stackTrace.isEmpty() ? job.lastError : QByteArray()) + '\n' + frame.toString().toUtf8();
    }
    co_return details;
}

void SidekiqCode::inspect(QueueEvidence& evidence) const
{
    constexpr qint64 minRetriesInTheWay = 1000;
    const qint64 retries = evidence.lanes[RetrySet].past.value_or(PastJobs()).count;
    if (retries >= minRetriesInTheWay) {
        evidence.latenessReason =
            tr("Sidekiq's poller moves all %1 due retries, one at a time, before it looks at schedule, which "
               "has %2.")
                .arg(countText(retries),
                     countText(evidence.lanes[ScheduleSet].past.value_or(PastJobs()).count, tr("%1 due job"),
                               tr("%1 due jobs")));
    }
}

} // namespace

const LibraryCode& sidekiqCode()
{
    static const SidekiqCode code;
    return code;
}

} // namespace scoreline::queues
