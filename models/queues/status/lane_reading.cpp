#include "models/queues/status/lane_reading.h"

#include "models/base/async/concurrent_task.h"
#include "models/queues/status/job_records.h"

#include <cmath>

namespace scoreline::queues {
namespace {

constexpr Duration leaseGrace = 5s;
constexpr qint64 jobsSampled = 20;
/// Enough to estimate the size of a record.
constexpr qint64 fewJobs = 4;
/// A shared lane of up to this many jobs is split by queue.
constexpr qint64 sharedJobsSampled = 100;
constexpr qint64 maxSampleBytes = qint64{128} * 1024;
constexpr std::chrono::minutes largeJobsKeptFor{5};
/// A smaller lane cannot be a flood of retries, so its errors are not read.
constexpr qint64 minJobsForErrors = 10;

/// The reads of one lane. `queue` must outlive it.
class LaneReads {
public:
    LaneReads(const DescribedQueue& queue, qsizetype lane, LaneRequest request)
        : m_queue(queue), m_lane(queue.lanes[lane]), m_index(lane), m_request(request)
    {
    }

    [[nodiscard]] bool hasDeadlines() const
    {
        return m_lane.meaning == Meaning::Due || m_lane.meaning == Meaning::LeaseDeadline;
    }

    /// The scores of the jobs that are later than tolerated. A sentinel says nothing about lateness.
    [[nodiscard]] ScoreRange lateRange() const
    {
        const ScoreCodec codec = m_lane.shown.codec;
        const double now = m_queue.scoreOf(m_index, *m_request.now);
        if (!codec.isTime()) {
            return {-std::numeric_limits<double>::max(), std::nextafter(now, -infiniteScore)};
        }
        const Duration grace =
            m_lane.meaning == Meaning::Due ? m_queue.library->toleratedLateness : leaseGrace;
        return {thisCentury(codec).from, now - codec.lengthOf(grace)};
    }

    [[nodiscard]] double nowScore() const
    {
        return m_lane.shown.codec.maxScoreAtSameTime(m_queue.scoreOf(m_index, *m_request.now));
    }

    [[nodiscard]] ReadBatch memberReads(const MemberSizes& sizes) const
    {
        ReadBatch batch;
        for (qsizetype index = 0; index < m_lane.backingKeys.size(); ++index) {
            const BackingKey& key = m_lane.backingKeys[index];
            batch.request("size", key.readSize(), index);
            const qint64 count = sizes.fitting(key.key, sampleSize(), maxSampleBytes);
            if (m_request.withSample && m_lane.state == JobState::Dead && key.kind == KeyKind::SortedSet) {
                addSpreadReads(batch, key, count);
            } else if (m_request.withSample || m_lane.isReady || m_lane.meaning == Meaning::Due) {
                batch.request("jobs", key.readFirst(count), index);
            }
            if (m_request.withSample && m_lane.isReady && !m_lane.holdsWholeJobs()) {
                batch.request("last", key.readLast(1), index);
            }
        }
        if (m_lane.shown.key && m_request.now) {
            addTimeReads(batch, *m_lane.shown.key);
        }
        return batch;
    }

    [[nodiscard]] LaneReading takeMembers(const BatchReplies& replies) const
    {
        LaneReading reading;
        for (qsizetype index = 0; index < m_lane.backingKeys.size(); ++index) {
            const std::optional<Error> failure = replies.failure("size", index);
            reading.size = reading.size.and_then([&](qint64 size) -> Result<qint64> {
                return failure ? Result<qint64>(fail(*failure))
                               : size + replies.count("size", index).value_or(0);
            });
            const QList<JobSnapshot> jobs =
                (spreadJobsIn(replies) + jobsIn(replies, "jobs", index)).mid(0, sampleSize());
            reading.sample.jobs += jobs;
            if (m_request.withSample && m_lane.isReady) {
                reading.sample.ends += jobs.mid(0, 1) + jobsIn(replies, "last", index);
            }
        }
        if (m_lane.state == JobState::Dead) {
            std::ranges::reverse(reading.sample.jobs);
        }
        if (hasDeadlines() && m_request.now) {
            const std::optional<Error> failure =
                replies.failure("past") ? replies.failure("past") : replies.failure("earliest");
            const QList<JobSnapshot> late = jobsIn(replies, "earliest");
            reading.past = failure ? Result<PastJobs>(fail(*failure))
                                   : PastJobs{replies.count("past").value_or(0),
                                              late.isEmpty() ? 0 : replies.count("late").value_or(0),
                                              late.isEmpty() ? std::nullopt : std::optional(late.first())};
        }
        reading.sample.recent = replies.count("recent");
        reading.sample.firstRecent = jobsIn(replies, "first recent").value(0).job.time;
        reading.sample.oldest = jobsIn(replies, "oldest").value(0).job.time;
        reading.sample.keptForEver = replies.count("kept for ever").value_or(0);
        return reading;
    }

    /// Counts that show whether an earlier reading still holds, without fetching a member.
    [[nodiscard]] ReadBatch changeReads(const LaneReading& earlier) const
    {
        const QByteArray& key = *m_lane.shown.key;
        const double first = *earlier.first->item.score;
        ReadBatch batch;
        batch.request("size", Command("ZCARD", key));
        batch.request("first", Command("ZCOUNT", key, first, first));
        if (hasDeadlines() && m_request.now) {
            batch.request("past", Command("ZCOUNT", key, "-inf", nowScore()));
            batch.request("late", Command("ZCOUNT", key, lateRange().from, lateRange().to));
        }
        return batch;
    }

    static bool isUnchanged(const LaneReading& earlier, const BatchReplies& replies)
    {
        const PastJobs past = earlier.past.value_or(PastJobs());
        return replies.checkAll() && replies.count("size") == valueOf(earlier.size) &&
               replies.count("first") > 0 && replies.count("past").value_or(0) == past.count &&
               replies.count("late").value_or(0) == past.lateCount;
    }

    /// What can be asked only once some members are known.
    [[nodiscard]] ReadBatch sampleReads(const LaneReading& reading) const
    {
        ReadBatch batch;
        const QList<JobSnapshot>& jobs = reading.sample.jobs;
        if (!m_request.withSample || jobs.isEmpty()) {
            return batch;
        }
        batch.request("lane", Command("MEMORY", "USAGE", jobs.first().item.key));
        batch.request(
            "lane size",
            std::ranges::find(m_lane.backingKeys, jobs.first().item.key, &BackingKey::key)->readSize());
        const RecordDescription& record = m_lane.record;
        for (qsizetype index = 0; index < std::min<qsizetype>(jobs.size(), fewJobs); ++index) {
            const QByteArray key = m_queue.key(record.key, jobs[index].job.id);
            if (record.kind == RecordDescription::Kind::HashField) {
                batch.request("record",
                              Command("HSTRLEN", key, m_queue.key(record.field, jobs[index].job.id)), index);
            } else if (!key.isEmpty()) {
                batch.request("record", Command("MEMORY", "USAGE", key), index);
            }
        }
        // Purge times follow the failures at a fixed distance.
        if (m_lane.meaning == Meaning::Purge && m_lane.state == JobState::Dead && jobs.first().job.time) {
            const double newest = *jobs.first().item.score;
            batch.request("recent",
                          Command("ZCOUNT", *m_lane.shown.key,
                                  newest - m_lane.shown.codec.lengthOf(Duration(recentPeriod)), newest));
        }
        return batch;
    }

    static void takeSampleReads(LaneSample& sample, const BatchReplies& replies)
    {
        const qint64 records = std::min<qsizetype>(sample.jobs.size(), fewJobs);
        if (const std::optional<qint64> lane = replies.count("lane"); lane && !replies.failure("record")) {
            qint64 recordBytes = 0;
            for (qsizetype index = 0; index < records; ++index) {
                recordBytes += replies.count("record", index).value_or(0);
            }
            sample.bytesPerJob =
                *lane / std::max<qint64>(replies.count("lane size").value_or(1), 1) + recordBytes / records;
        }
        if (replies.count("recent")) {
            sample.recent = replies.count("recent");
            sample.isPeriodBeforeNewest = true;
        }
    }

    /// How many of the sampled jobs' records are worth reading.
    [[nodiscard]] qsizetype recordsWanted(const LaneReading& reading) const
    {
        if (m_lane.holdsWholeJobs() || m_lane.state == JobState::Claimed) {
            return reading.sample.jobs.size();
        }
        // A few failed jobs may be all that their options keep.
        const bool mayBeFlood =
            m_lane.state == JobState::Dead ||
            (m_lane.meaning == Meaning::Due && reading.size.value_or(0) >= minJobsForErrors);
        if (m_request.withSample && mayBeFlood) {
            return reading.sample.jobs.size();
        }
        return m_lane.isReady ? 1 : 0;
    }

    /// The number of newest failed jobs that the sample should stand for.
    [[nodiscard]] qint64 spreadWanted(const LaneReading& reading) const
    {
        if (!m_request.withSample || m_lane.state != JobState::Dead || !m_lane.shown.key) {
            return 0;
        }
        return reading.sample.recent > 0 ? *reading.sample.recent : reading.size.value_or(0);
    }

    [[nodiscard]] bool isSpreadFarFrom(qint64 wanted) const
    {
        const auto [fewer, more] = std::minmax({wanted, m_request.spreadOver});
        return 2 * more > 3 * std::max(fewer, sampleSize());
    }

private:
    /// Reads `count` jobs in runs that are evenly spaced, so that the latest error does not hide the others.
    void addSpreadReads(ReadBatch& batch, const BackingKey& key, qint64 count) const
    {
        const qint64 runs = std::min(count, jobsSampled);
        if (m_request.spreadOver <= count || runs < 2) {
            batch.request("jobs", key.readLast(count));
            return;
        }
        const qint64 length = count / runs;
        for (qint64 run = 0; run < runs; ++run) {
            const qint64 fromEnd = length + (m_request.spreadOver - length) * (runs - 1 - run) / (runs - 1);
            batch.request("spread", key.readRange(-fromEnd, length), run);
        }
    }

    [[nodiscard]] QList<JobSnapshot> spreadJobsIn(const BatchReplies& replies) const
    {
        QList<JobSnapshot> jobs;
        for (qint64 run = 0; m_lane.state == JobState::Dead && run < jobsSampled; ++run) {
            jobs += snapshotsIn(m_queue, m_index, replies.at("spread", run));
        }
        return jobs;
    }

    [[nodiscard]] qint64 sampleSize() const
    {
        if (m_lane.isShared()) {
            return sharedJobsSampled;
        }
        if (!m_request.withSample) {
            return 1;
        }
        const bool mayHaveErrors = m_lane.state == JobState::Dead || m_lane.meaning == Meaning::Due;
        return mayHaveErrors || m_lane.state == JobState::Claimed ? jobsSampled : fewJobs;
    }

    void addTimeReads(ReadBatch& batch, const QByteArray& key) const
    {
        const auto firstIn = [&key](ScoreRange range) {
            return Command("ZRANGE", key, range.from, range.to, "BYSCORE", "LIMIT", 0, 1, "WITHSCORES");
        };
        const ScoreCodec codec = m_lane.shown.codec;
        if (hasDeadlines()) {
            batch.request("past", Command("ZCOUNT", key, "-inf", nowScore()));
            batch.request("late", Command("ZCOUNT", key, lateRange().from, lateRange().to));
            batch.request("earliest", firstIn(lateRange()));
        } else if (m_request.withSample && m_lane.meaning == Meaning::Purge) {
            batch.request("kept for ever", Command("ZCOUNT", key, "+inf", "+inf"));
        } else if (m_request.withSample && codec.isTime()) {
            const ScoreRange recent{nowScore() - codec.lengthOf(Duration(recentPeriod)), infiniteScore};
            batch.request("recent", Command("ZCOUNT", key, recent.from, recent.to));
            batch.request("oldest", firstIn(thisCentury(codec)));
            if (m_lane.state == JobState::Dead) {
                batch.request("first recent", firstIn(recent));
            }
        }
    }

    [[nodiscard]] QList<JobSnapshot> jobsIn(const BatchReplies& replies, const QByteArray& name,
                                            qsizetype index = 0) const
    {
        return snapshotsIn(m_queue, m_index, replies.at(name, index), index);
    }

    const DescribedQueue& m_queue;
    const LibraryLane& m_lane;
    qsizetype m_index;
    LaneRequest m_request;
};

/// One key at a time, which needs no look at the key's ends and so takes one round trip.
Task<Done> measureKeys(MemberSizes& sizes, QList<BackingKey> keys)
{
    std::vector<Task<Done>> measurements;
    for (const BackingKey& key : std::as_const(keys)) {
        measurements.push_back(sizes.measureFor({key.readFirst(1)}));
    }
    const QList<Result<Done>> outcomes = co_await runTogether(std::move(measurements));
    co_return outcomes.value(0);
}

Task<LaneReading> readWholeLane(QueueReader& reader, DescribedQueue queue, qsizetype lane,
                                LaneRequest request)
{
    const LibraryLane& layout = queue.lanes.at(lane);
    if (layout.failure) {
        co_return LaneReading{.size = fail(*layout.failure)};
    }
    const LaneReads reads(queue, lane, request);
    if (request.largeJobs && !request.largeJobs->keptUntil.hasExpired()) {
        const LaneReading earlier = request.largeJobs->reading;
        const BatchReplies counts = co_await reader.readUnmeasured(reads.changeReads(earlier));
        if (LaneReads::isUnchanged(earlier, counts)) {
            co_return earlier;
        }
    }
    // Any sorted set can be opened as one of Scoreline's own queues.
    const bool mayBeAnything = queue.address.library == ownLibrary && lane == 0;
    if (layout.holdsWholeJobs() || layout.record.kind == RecordDescription::Kind::None || mayBeAnything) {
        co_await measureKeys(reader.sizes(), layout.backingKeys);
    }
    const BatchReplies members = co_await reader.readUnmeasured(reads.memberReads(reader.sizes()));
    LaneReading reading = reads.takeMembers(members);

    const Origin origin = co_await currentOrigin();
    ConcurrentTask<BatchReplies> sampled(reader.readUnmeasured(reads.sampleReads(reading)), origin);
    LaneSample& sample = reading.sample;
    const qsizetype wanted = std::min(reads.recordsWanted(reading), sample.jobs.size());
    const bool wantsErrors = layout.state == JobState::Dead || layout.meaning == Meaning::Due;
    const Depth depth = wantsErrors ? Depth::Sample : Depth::Row;
    const QList<JobSnapshot> described =
        co_await readRecords(reader, queue, sample.jobs.first(wanted) + sample.ends, depth);
    std::ranges::copy(described.first(wanted), sample.jobs.begin());
    sample.ends = described.sliced(wanted);
    const BatchReplies replies = co_await sampled.join();
    LaneReads::takeSampleReads(sample, replies);
    if (!sample.jobs.isEmpty()) {
        reading.first = sample.jobs.first();
    }
    sample.spreadOver = reads.spreadWanted(reading);
    if (request.largeJobs) {
        const bool isLarge = layout.shown.key && reading.first && reading.first->item.score &&
                             reading.first->item.member.size() > maxSampleBytes;
        *request.largeJobs =
            isLarge ? LargeJobsReading{reading, QDeadlineTimer(largeJobsKeptFor)} : LargeJobsReading();
    }
    co_return reading;
}

Task<LaneReading> readLaneWithSpread(QueueReader& reader, DescribedQueue queue, qsizetype lane,
                                     LaneRequest request)
{
    const LaneReading reading = co_await readWholeLane(reader, queue, lane, request);
    if (!request.withSample || !LaneReads(queue, lane, request).isSpreadFarFrom(reading.sample.spreadOver)) {
        co_return reading;
    }
    request.spreadOver = reading.sample.spreadOver;
    co_return co_await readWholeLane(reader, queue, lane, request);
}

/// Counts again from the queue's own jobs, which are all in the sample.
void recount(LaneReading& reading, const LaneReads& reads, double recentSince)
{
    LaneSample& sample = reading.sample;
    reading.size = sample.jobs.size();
    PastJobs past;
    sample.recent = sample.recent ? std::optional<qint64>(0) : std::nullopt;
    for (const JobSnapshot& job : std::as_const(sample.jobs)) {
        const double score = job.item.score.value_or(infiniteScore);
        if (reads.hasDeadlines()) {
            past.count += score <= reads.nowScore() ? 1 : 0;
            const bool isLate = score >= reads.lateRange().from && score <= reads.lateRange().to;
            past.earliest = isLate && past.lateCount++ == 0 ? job : past.earliest;
        } else if (sample.recent && job.job.time >= recentSince) {
            ++*sample.recent;
            sample.firstRecent = job.job.time;
        }
    }
    reading.past = reading.past.map([&](const PastJobs& /*ofAllQueues*/) { return past; });
}

} // namespace

Task<LaneReading> readLane(QueueReader& reader, DescribedQueue queue, qsizetype lane, LaneRequest request)
{
    const LibraryLane& layout = queue.lanes.at(lane);
    if (layout.isPerWorker()) {
        co_return LaneReading();
    }
    if (!layout.isShared() || !queue.library->hasSharedKeys()) {
        co_return co_await readLaneWithSpread(reader, queue, lane, request);
    }
    request.withSample = true;
    const std::function<Task<LaneReading>()> start = [&] {
        return readLaneWithSpread(reader, queue, lane, request);
    };
    LaneReading reading = co_await reader.readOnce("lane " + layout.backingKeys.first().key, start);
    if (queue.address.isInstallation() || !reading.size) {
        co_return reading;
    }
    const qint64 total = *reading.size;
    QList<JobSnapshot>& jobs = reading.sample.jobs;
    const bool isSampleWhole = jobs.size() >= total;
    const qsizetype others =
        jobs.removeIf([&](const JobSnapshot& job) { return job.queue != queue.address.name; });
    if (isSampleWhole || others > 0 || jobs.isEmpty()) {
        jobs = isSampleWhole ? jobs : QList<JobSnapshot>();
        recount(reading, LaneReads(queue, lane, request),
                *request.now - queue.codec.lengthOf(Duration(recentPeriod)));
        reading.first = jobs.isEmpty() ? std::nullopt : std::optional(jobs.first());
    }
    const bool isOnlyQueue = reader.queuesOf(queue.address.installation()).size() == 1;
    reading.isCountOwn = isSampleWhole || (!jobs.isEmpty() && isOnlyQueue);
    reading.sizeOfAllQueues = total;
    co_return reading;
}

} // namespace scoreline::queues
