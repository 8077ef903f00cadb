#include "models/queues/details/job_times.h"

#include "models/base/async/background.h"
#include "models/base/values/bytes.h"
#include "models/base/values/number_text.h"
#include "models/base/values/time_text.h"
#include "models/queues/details/backlog.h"
#include "models/queues/search/record_walk.h"
#include "models/queues/status/library_code.h"

#include <cmath>

namespace scoreline::queues {
namespace {

using RunsById = QHash<QByteArray, JobRuns>;

/// Over a shorter time a rate says little.
constexpr std::chrono::seconds minThroughputPeriod{1};

RunsById runsIn(JobRecords& records, const DescribedQueue& queue, qsizetype lane, const FieldReader& reader)
{
    RunsById runs;
    records.forEach([&](FoundJob& job, const Reply& record, const Reply& none) {
        const JobFields fields = reader.fieldsOf(job.item.member, record);
        const LibraryLane& layout = queue.lanes[lane];
        job.name = fields.text("name");
        queue.code->refineFoundJob(job, none);
        runs.insert(job.id, {job.name, queue.code->attemptsIn(fields, layout.state), fields.time("added"),
                             layout.meaning == Meaning::Finished ? queue.timeOf(lane, *job.item.score)
                                                                 : fields.time("finished")});
    });
    return runs;
}

Task<RunsById> readFinishedRuns(Session& session, DescribedQueue queue, qsizetype lane)
{
    const QList<QByteArray> names{
        "name",           "added", "ready", "started", "finished", "delay", "attempts_started",
        "attempts_ended", "story", "due"};
    const auto reader = std::make_shared<FieldReader>(queue, lane, names);
    const CountedKey key{{lane, queue.lanes[lane].backingKeys.first()}};
    RecordWalk walk(session, queue, key, reader, false);
    RunsById runs;
    for (bool isLast = false; !isLast && runs.size() < maxJobsTimed;) {
        const auto records = std::make_shared<JobRecords>();
        *records = co_await walk.next();
        isLast = records->isLast;
        records->jobs.resize(std::min<qsizetype>(records->jobs.size(), maxJobsTimed - runs.size()));
        const std::function<Result<RunsById>()> parse = [records, queue, lane, reader] {
            return runsIn(*records, queue, lane, *reader);
        };
        const RunsById more = co_await runInBackground(parse);
        runs.insert(more);
    }
    co_return runs;
}

Duration durationOf(double length, ScoreCodec codec)
{
    constexpr double longest = 1e16;
    return Duration(std::llround(std::clamp(length / codec.unitsPerSecond() * 1e6, 0.0, longest)));
}

/// By the nearest rank.
Percentiles percentilesOf(QList<double> lengths, ScoreCodec codec)
{
    std::ranges::sort(lengths);
    const auto at = [&](qint64 percent) {
        return durationOf(lengths.value((lengths.size() * percent + 99) / 100 - 1), codec);
    };
    return {at(50), at(99), lengths.size()};
}

WaitAndRun waitAndRunOf(const QByteArray& name, const QList<JobAttempt>& attempts, ScoreCodec codec)
{
    QList<double> waits;
    QList<double> runs;
    for (const JobAttempt& each : attempts) {
        if (each.readyAt) {
            waits << *each.startedAt - *each.readyAt;
        }
        runs << *each.endedAt - *each.startedAt;
    }
    return {name, percentilesOf(waits, codec), percentilesOf(runs, codec)};
}

void addPercentiles(JobTimes& times, const RunsById& runs, ScoreCodec codec)
{
    QList<JobAttempt> all;
    QMap<QByteArray, QList<JobAttempt>> byName;
    for (const JobRuns& job : runs) {
        const JobAttempt last = job.attempts.value(job.attempts.size() - 1);
        if (job.finishedAt && last.startedAt && last.endedAt) {
            all << last;
            byName[job.name] << last;
        }
    }
    times.all = waitAndRunOf({}, all, codec);
    for (const auto [name, attempts] : byName.asKeyValueRange()) {
        times.byName << waitAndRunOf(name, attempts, codec);
    }
    std::ranges::stable_sort(times.byName, std::greater(),
                             [](const WaitAndRun& each) { return each.run.jobs; });
}

std::optional<double> firstFinishOf(const RunsById& runs)
{
    std::optional<double> first;
    for (const JobRuns& job : runs) {
        first = first && (!job.finishedAt || *first < job.finishedAt) ? first : job.finishedAt;
    }
    return first;
}

/// Every job that finished in the period must be among the runs.
void addThroughput(JobTimes& times, const RunsById& runs, ScoreRange period, const Backlog& backlog,
                   ScoreCodec codec)
{
    times.period = std::max<Duration>(durationOf(period.width(), codec), minThroughputPeriod);
    const qint64 finished =
        std::ranges::count_if(runs, [&](const JobRuns& job) { return job.finishedAt >= period.from; });
    times.finishedPerSecond = static_cast<double>(finished) / secondsOf(times.period);
    // The backlog has shrunk by the older jobs that finished, and grown by the new ones that still wait.
    const qint64 left = std::ranges::count_if(runs, [&](const JobRuns& job) {
        const std::optional<double> ready = job.addedAt ? job.addedAt : job.attempts.value(0).readyAt;
        return job.finishedAt >= period.from && ready && *ready < period.from;
    });
    const qint64 joined = backlog.jobs - backlog.times.histogram({period.from, period.to}).below;
    if (backlog.jobs > 0 && left > joined) {
        times.emptyIn = durationOf(
            period.width() * static_cast<double>(backlog.jobs) / static_cast<double>(left - joined), codec);
    }
}

} // namespace

QStringList WaitAndRun::cells() const
{
    const auto text = [](const Percentiles& figures, Duration length) {
        return figures.jobs > 0 ? durationText(length) : QStringLiteral("–");
    };
    return {name.isEmpty() ? tr("(no name)") : previewText(name),
            countText(run.jobs),
            text(wait, wait.median),
            text(wait, wait.p99),
            text(run, run.median),
            text(run, run.p99)};
}

QList<WaitAndRun> JobTimes::rows() const
{
    const WaitAndRun total{tr("All jobs").toUtf8(), all.wait, all.run};
    const bool isUnnamed = byName.size() == 1 && byName.first().name.isEmpty();
    return (byName.size() > 1 || isUnnamed ? QList<WaitAndRun>{total} : QList<WaitAndRun>()) +
           (isUnnamed ? QList<WaitAndRun>() : byName);
}

QString JobTimes::text() const
{
    if (!finishedPerSecond) {
        return tr("The throughput is unknown, because no time of a job that succeeded is stored.");
    }
    const QString rate = *finishedPerSecond == 0
                             ? tr("No job has finished in the last %1.").arg(durationText(period))
                             : tr("Jobs finished at %1 over the last %2.")
                                   .arg(rateText(*finishedPerSecond), durationText(period));
    return emptyIn
               ? rate + u' ' + tr("At this rate the queue is empty in about %1.").arg(durationText(*emptyIn))
               : rate;
}

Task<JobTimes> readJobTimes(std::shared_ptr<JobSource> source)
{
    const DescribedQueue queue = co_await source->describe();
    JobTimes times;
    const std::optional<double> now = source->now();
    if (!queue.codec.isTime() || !now) {
        co_return times;
    }
    const RunsById logged = co_await queue.code->readLoggedRuns(source->reader(), queue);
    RunsById runs;
    std::optional<double> completeSince;
    for (qsizetype lane = 0; lane < queue.lanes.size(); ++lane) {
        const LibraryLane& layout = queue.lanes[lane];
        if ((layout.state != JobState::Done && layout.state != JobState::Dead) || !layout.shown.key ||
            layout.isShared()) {
            continue;
        }
        const RunsById finished = co_await readFinishedRuns(source->reader().session(), queue, lane);
        runs.insert(finished);
        // Older successes may have been removed, and so may any if there is none.
        if (layout.state == JobState::Done || (completeSince && finished.size() == maxJobsTimed)) {
            completeSince = std::max(completeSince, firstFinishOf(finished));
        }
    }
    for (const auto [id, job] : logged.asKeyValueRange()) {
        // A record knows the job's name, and its times more exactly. The events also know when a retry was
        // ready.
        const JobAttempt stored = runs.value(id).attempts.value(0);
        if (!runs.contains(id)) {
            runs.insert(id, job);
        } else if (stored.startedAt && !stored.readyAt && !job.attempts.isEmpty()) {
            runs[id].attempts.first().readyAt = job.attempts.last().readyAt;
        }
    }
    if (const std::optional<double> first = firstFinishOf(logged)) {
        completeSince = std::min(completeSince.value_or(*first), *first);
    }
    addPercentiles(times, runs, queue.codec);
    if (completeSince) {
        const Backlog backlog = co_await readWholeBacklog(source, *now);
        const double start =
            std::max(*completeSince, *now - queue.codec.lengthOf(Duration(throughputPeriod)));
        addThroughput(times, runs, {std::min(start, *now), *now}, backlog, queue.codec);
    }
    co_return times;
}

} // namespace scoreline::queues
