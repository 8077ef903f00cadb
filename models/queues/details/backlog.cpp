#include "models/queues/details/backlog.h"

#include "models/base/values/number_text.h"
#include "models/queues/status/job_records.h"

namespace scoreline::queues {
namespace {

constexpr qint64 backlogSamples = 64;
/// The jobs between two samples are spread over this many times.
constexpr qint64 maxSpreadSteps = 32;

QList<BackingKeySlice> sampleSlicesOf(const BackingKey& key, qint64 size, qint64 wanted)
{
    if (size <= wanted || (!key.isList() && key.kind != KeyKind::SortedSet)) {
        return size > 0 ? QList<BackingKeySlice>{{key, 0, std::min(size, wanted)}} : QList<BackingKeySlice>();
    }
    QList<BackingKeySlice> slices;
    for (qint64 sample = 0; sample < wanted; ++sample) {
        slices.append({key, sample * (size - 1) / (wanted - 1), 1});
    }
    return slices;
}

std::optional<double> arrivalOf(const JobSnapshot& job)
{
    return job.readySince ? job.readySince : job.job.time;
}

void spreadBetween(TimeCounts& times, const JobSnapshot& earlier, const JobSnapshot& later, bool isInOrder)
{
    const qint64 between = later.item.place.value_or(0) - earlier.item.place.value_or(0) - 1;
    const std::optional<double> to = arrivalOf(later);
    const std::optional<double> from = isInOrder && arrivalOf(earlier) <= to ? arrivalOf(earlier) : to;
    const qint64 steps = std::min(between, maxSpreadSteps);
    for (qint64 step = 0; from && to && step < steps; ++step) {
        const double share = (static_cast<double>(step) + 0.5) / static_cast<double>(steps);
        times.add(std::lerp(*from, *to, share), between * (step + 1) / steps - between * step / steps);
    }
}

/// A stream has no positions to sample by.
Task<Backlog> readFirstEntries(JobSource& source, qsizetype lane)
{
    const PageRequest first{.count = backlogSamples};
    const JobPage page = co_await source.readJobs(lane, first);
    Backlog backlog{page.total, page.jobs.size()};
    for (const Job& entry : page.jobs) {
        if (entry.time) {
            backlog.times.add(*entry.time);
            backlog.marks.append({entry.id, *entry.time});
        }
    }
    co_return backlog;
}

} // namespace

QString Backlog::caption() const
{
    if (times.total() == 0 || (times.total() == jobs && isExact())) {
        return {};
    }
    return times.total() < jobs ? tr("%1 of %2 shown").arg(countText(times.total()), countText(jobs))
                                : tr("estimated from %1 of %2").arg(countText(sampled), countText(jobs));
}

Task<Backlog> readBacklog(std::shared_ptr<JobSource> source, qsizetype lane)
{
    QueueReader& reader = source->reader();
    const DescribedQueue queue = co_await source->describe();
    const QList<BackingKey> keys = queue.lanes[lane].backingKeys;
    if (!keys.isEmpty() && keys.first().kind == KeyKind::Stream) {
        co_return co_await readFirstEntries(*source, lane);
    }
    ReadBatch batch;
    for (const BackingKey& key : keys) {
        batch.request(key.key, key.readSize());
    }
    const BatchReplies sizes = co_await reader.readUnmeasured(batch);
    co_await sizes.checkAll();
    Backlog backlog;
    for (const BackingKey& key : keys) {
        backlog.jobs += sizes.at(key.key).integer;
    }
    QList<BackingKeySlice> slices;
    for (const BackingKey& key : keys) {
        const qint64 size = sizes.at(key.key).integer;
        slices += sampleSlicesOf(
            key, size, std::max<qint64>(backlogSamples * size / std::max<qint64>(backlog.jobs, 1), 2));
    }
    const QList<BackingKeyItem> items = co_await readSlices(reader, slices);
    const QList<JobSnapshot> listed =
        mapped(items, [&](const BackingKeyItem& item) { return snapshotOf(queue, lane, item); });
    const QList<JobSnapshot> jobs = co_await readRecords(reader, queue, listed, Depth::Row);
    backlog.sampled = jobs.size();
    for (qsizetype index = 0; index < jobs.size(); ++index) {
        const JobSnapshot& job = jobs[index];
        if (const std::optional<double> time = arrivalOf(job)) {
            backlog.times.add(*time);
            backlog.marks.append({job.job.id, *time});
        }
        if (index > 0 && jobs[index - 1].item.key == job.item.key) {
            spreadBetween(backlog.times, jobs[index - 1], job, !job.item.score);
        }
    }
    co_return backlog;
}

Task<Backlog> readWholeBacklog(std::shared_ptr<JobSource> source, double now)
{
    const DescribedQueue queue = co_await source->describe();
    if (const auto ready = std::ranges::find_if(queue.lanes, &LibraryLane::isReady);
        ready != queue.lanes.end()) {
        co_return co_await readBacklog(source, ready - queue.lanes.begin());
    }
    Backlog backlog;
    const auto due = std::ranges::find(queue.lanes, Meaning::Due, &LibraryLane::meaning);
    if (due == queue.lanes.end()) {
        co_return backlog;
    }
    const qsizetype lane = due - queue.lanes.begin();
    const ScoreRange range{queue.scoreOf(lane, now - queue.codec.lengthOf(Duration(10min))),
                           queue.scoreOf(lane, now)};
    const Histogram counted =
        co_await readHistogram(source->reader().session(), *due->shown.key, range, backlogSamples);
    backlog.times.add(queue.timeOf(lane, range.from), counted.below);
    for (qsizetype bin = 0; bin < counted.counts.size(); ++bin) {
        backlog.times.add(queue.timeOf(lane, counted.edges[bin + 1]), counted.counts[bin]);
    }
    backlog.jobs = backlog.times.total();
    co_return backlog;
}

} // namespace scoreline::queues
