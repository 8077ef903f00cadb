#include "models/base/values/bytes.h"
#include "models/base/values/number_text.h"
#include "models/base/values/raw_json.h"
#include "models/base/values/time_text.h"
#include "models/queues/libraries/all_libraries.h"

#include <QRegularExpression>

namespace scoreline::queues {
namespace {

constexpr qint64 maxSupervisors = 200;
constexpr qint64 failuresCounted = 200;
constexpr qint64 failuresWithErrors = 10;
constexpr qint64 maxExceptionBytes = qint64{64} * 1024;
constexpr double defaultRetryAfter = 90'000;

class LaravelCode : public LibraryCode {
public:
    void refineJob(const JobRead& read, const BatchReplies& replies, double now) const override;
    Task<WorkerList> readWorkers(QueueReader& reader, DescribedQueue queue) const override;
    Task<Done> readLimits(QueueReader& reader, QueueEvidence& evidence) const override;
    void inspect(QueueEvidence& evidence) const override;
};

/// By default the queues are under `app_database_`, and Horizon's keys under `app_horizon:`.
std::optional<QByteArray> horizonPrefixOf(const QueueReader& reader, const QueueAddress& queue)
{
    static const QRegularExpression usual(R"((?s)^(.*)[_-]database[_-]\z)");
    const QRegularExpressionMatch match = usual.match(QString::fromLatin1(queue.prefix));
    const QByteArray derived = match.captured(1).toLatin1() + "_horizon:";
    if (reader.horizonPrefixes.size() == 1 && !reader.horizonPrefixes.contains(derived)) {
        return reader.horizonPrefixes.first();
    }
    return match.hasMatch() ? std::optional(derived) : std::nullopt;
}

Task<WorkerList> fetchSupervisors(QueueReader& reader, QByteArray set, QByteArray prefix)
{
    ReadBatch batch;
    batch.request("names", Command("ZRANGE", set, -maxSupervisors, -1, "WITHSCORES"));
    const BatchReplies listed = co_await reader.readUnmeasured(batch);
    co_await listed.checkAll();
    const QList<Member> supervisors = membersOf(listed.at("names"));
    for (const Member& supervisor : supervisors) {
        batch.request(supervisor.name,
                      Command("HMGET", prefix + "supervisor:" + supervisor.name, "status", "processes"));
    }
    const BatchReplies records = co_await reader.read(batch);
    co_await records.checkAll();
    // A plain queue:work process leaves no trace.
    WorkerList list{.isKnown = !supervisors.isEmpty(), .mayLackSome = true};
    for (const Member& supervisor : supervisors) {
        const Reply& record = records.at(supervisor.name);
        const RawJson pools(record.at(1).bytes);
        for (const RawJson::Field& pool : pools.fields()) {
            list.workers.append({.name = supervisor.name,
                                 .queues = pool.name.sliced(pool.name.indexOf(':') + 1).split(','),
                                 .count = pool.text.toLongLong(),
                                 .heartbeat = supervisor.score * 1000,
                                 .isQuiet = record.at(0).bytes == "paused"});
        }
    }
    co_return list;
}

/// Laravel itself keeps failed jobs in its database, and only Horizon also in Redis.
Task<std::optional<LaneReading>> fetchHorizonFailures(QueueReader& reader, QByteArray prefix)
{
    ReadBatch batch;
    batch.request("is installed", Command("EXISTS", prefix + "recent_jobs"));
    batch.request("total", Command("ZCARD", prefix + "failed_jobs"));
    batch.request("newest", Command("ZRANGE", prefix + "failed_jobs", 0, failuresCounted - 1, "WITHSCORES"));
    const BatchReplies listed = co_await reader.readUnmeasured(batch);
    const QList<Member> newest = membersOf(listed.at("newest"));
    if (newest.isEmpty() && listed.count("is installed") != 1) {
        co_return std::optional<LaneReading>();
    }
    for (qsizetype index = 0; index < newest.size(); ++index) {
        batch.request("job", Command("HMGET", prefix + newest[index].name, "queue", "name"), index);
        if (index < failuresWithErrors) {
            batch.requestField("error", prefix + newest[index].name, "exception", maxExceptionBytes, index);
        }
    }
    const BatchReplies records = co_await reader.read(batch);
    co_await records.checkAll();
    LaneReading reading{.isCountOwn = listed.count("total") <= failuresCounted};
    for (qsizetype index = 0; index < newest.size(); ++index) {
        reading.sample.jobs.append({.job = {.id = newest[index].name,
                                            .name = records.at("job", index).at(1).bytes,
                                            .time = -newest[index].score * 1000,
                                            .lastError = records.at("error", index).bytes},
                                    .queue = records.at("job", index).at(0).bytes});
    }
    co_return std::optional(reading);
}

/// A reserved job is released after retry_after, even while it is still running.
std::optional<QueueProblem> checkRetryAfter(const QueueEvidence& evidence)
{
    const qsizetype lane = evidence.queue.laneOf(JobState::Claimed);
    std::optional<QueueProblem> found;
    for (const JobSnapshot& reserved : evidence.lanes[lane].sample.jobs) {
        const double timeout = reserved.fields.number("timeout").value_or(0) * 1000;
        const double deadline = reserved.job.time.value_or(infiniteScore);
        // It was reserved after it was added, which bounds retry_after.
        const std::optional<double> added = reserved.fields.time("added");
        const bool isCertain = added && timeout > deadline - *added;
        const bool isLikely = timeout > defaultRetryAfter &&
                              deadline - *evidence.status.now <= defaultRetryAfter &&
                              deadline > *evidence.status.now;
        if (!isCertain && (found || !isLikely)) {
            continue;
        }
        found = QueueProblem{
            .cause = "delivered-twice",
            .severity = isCertain || reserved.job.attempt > 1 ? Severity::Warning : Severity::Note,
            .headline = tr("The job %1 may run twice.").arg(previewText(reserved.job.name, 60)),
            .explanation =
                tr("Its timeout is %1, but its reservation ends %2. Another worker then takes it, even if it "
                   "is still running.")
                    .arg(evidence.queue.codec.lengthText(timeout), evidence.relativeText(deadline)),
            .evidence = {{tr("Job"), previewText(reserved.job.id, 60)},
                         {tr("Attempt"), countText(reserved.job.attempt)}},
            .jobId = reserved.job.id,
            .lane = lane};
    }
    return found;
}

void LaravelCode::refineJob(const JobRead& read, const BatchReplies& /*replies*/, double now) const
{
    Job& job = read.snapshot.job;
    const JobFields& fields = read.snapshot.fields;
    // Only Horizon, and Laravel from version 12.11, store when a job was added.
    const std::optional<double> added = fields.time("added");
    if (added && job.lane && read.queue.lanes[*job.lane].isReady && job.attempt == 0) {
        job.time = std::min(*added + fields.number("delay").value_or(0) * 1000, now);
    }
}

Task<WorkerList> LaravelCode::readWorkers(QueueReader& reader, DescribedQueue queue) const
{
    const std::optional<QByteArray> prefix = horizonPrefixOf(reader, queue.address);
    if (!prefix) {
        co_return WorkerList();
    }
    const QByteArray set = queue.library->workersKey.key({.prefix = *prefix});
    const std::function<Task<WorkerList>()> start = [&] { return fetchSupervisors(reader, set, *prefix); };
    co_return co_await reader.readOnce("workers " + set, start);
}

Task<Done> LaravelCode::readLimits(QueueReader& reader, QueueEvidence& evidence) const
{
    const std::optional<QByteArray> prefix = horizonPrefixOf(reader, evidence.queue.address);
    if (!prefix) {
        co_return Done{};
    }
    using Failures = std::optional<LaneReading>;
    const std::function<Task<Failures>()> start = [&] { return fetchHorizonFailures(reader, *prefix); };
    const Result<Failures> failures = co_await attempt(reader.readOnce("failures " + *prefix, start));
    if (!failures) {
        evidence.cannotTell("failing", tr("which jobs have failed"), failures.error());
    } else if (*failures) {
        LaneReading& own = evidence.failuresElsewhere.emplace(**failures);
        own.sample.jobs.removeIf(
            [&](const JobSnapshot& job) { return job.queue != evidence.queue.address.name; });
        own.size = own.sample.jobs.size();
        own.sample.recent = std::ranges::count_if(own.sample.jobs, [&](const JobSnapshot& job) {
            return evidence.ageOf(job.job.time) <= recentPeriod;
        });
        own.sample.jobs = own.sample.jobs.mid(0, failuresWithErrors);
    }
    co_return Done{};
}

void LaravelCode::inspect(QueueEvidence& evidence) const
{
    if (const std::optional<LaneReading>& failures = evidence.failuresElsewhere;
        failures && failures->isCountOwn) {
        evidence.status.failed = *failures->size;
    }
    if (const std::optional<QueueProblem> problem = checkRetryAfter(evidence)) {
        evidence.libraryProblems.append(*problem);
    }
}

} // namespace

const LibraryCode& laravelCode()
{
    static const LaravelCode code;
    return code;
}

} // namespace scoreline::queues
