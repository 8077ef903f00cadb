#include "models/queues/status/status_reader.h"

#include "models/base/async/concurrent_task.h"
#include "models/queues/status/library_code.h"
#include "models/queues/status/outcome_reading.h"
#include "models/queues/status/queue_checks.h"
#include "models/queues/status/queue_counts.h"
#include "models/queues/status/worker_reading.h"

namespace scoreline::queues {
namespace {

constexpr std::chrono::seconds sampleInterval{15};
constexpr int minReadsPerSample = 3;

/// True if a sample no longer stands for its lane.
bool hasChangedMuch(const LaneReading& sampled, const LaneReading& latest)
{
    constexpr qint64 minChange = 10;
    const qint64 before = sampled.size.value_or(0);
    const qint64 after = latest.size.value_or(0);
    return (before == 0) != (after == 0) || std::abs(after - before) > std::max(minChange, before / 4);
}

/// The jobs that workers list themselves.
LaneReading runningJobsOf(const QueueEvidence& evidence)
{
    const WorkerList& list = evidence.workerList;
    if (!list.runningCount) {
        return {.size = fail(ErrorKind::KeyDenied, tr("the workers could not be listed."))};
    }
    LaneReading reading{.size = *list.runningCount,
                        .sample = {.jobs = list.running.value_or(QList<JobSnapshot>())}};
    if (const QueueAddress& address = evidence.queue.address; !address.isInstallation()) {
        reading.sample.jobs.removeIf([&](const JobSnapshot& job) { return job.queue != address.name; });
        reading.size = reading.sample.jobs.size();
        reading.isCountOwn = list.running.has_value();
        reading.sizeOfAllQueues = list.runningCount;
    }
    return reading;
}

/// The names of the queues that the obstacles should be about.
QList<QByteArray> queuesWithJobs(const QueueEvidence& evidence)
{
    if (!evidence.queue.address.isInstallation()) {
        return {evidence.queue.address.name};
    }
    QList<QByteArray> names;
    for (qsizetype lane = 0; lane < evidence.lanes.size(); ++lane) {
        for (const JobSnapshot& job : evidence.lanes[lane].sample.jobs) {
            if (evidence.queue.lanes[lane].isReady && !names.contains(job.queue)) {
                names.append(job.queue);
            }
        }
    }
    return names;
}

} // namespace

StatusReader::StatusReader(std::shared_ptr<QueueReader> reader, DescribedQueue queue, QueueTrend& trend)
    : m_reader(std::move(reader)), m_queue(std::move(queue)), m_trend(trend)
{
    m_largeJobs =
        mapped(m_queue.lanes, [](const LibraryLane&) { return std::make_shared<LargeJobsReading>(); });
}

Task<QueueStatus> StatusReader::read()
{
    const bool hadQueueNames = m_hasQueueNames;
    if (!hadQueueNames) {
        co_await readQueueNames();
    }
    QueueEvidence evidence(m_queue);
    QueueStatus& status = evidence.status;
    status.codec = m_queue.codec;
    status.now = valueOf(m_reader->session().clock.now(m_queue.codec));
    if (!status.now && m_queue.address.library != ownLibrary) {
        status.now = m_reader->realNow();
    }
    const Origin origin = co_await currentOrigin();
    const bool withSamples = origin == Origin::User || m_sampled.isEmpty() ||
                             (m_nextSample.hasExpired() && ++m_readsSinceSample >= minReadsPerSample);
    std::vector<Task<Done>> reads;
    reads.push_back(m_queue.code->readsOwnLanes() ? m_queue.code->readLanes(*m_reader, evidence)
                                                  : readLanes(evidence, withSamples));
    reads.push_back(readWorkersAndLimits(*m_reader, evidence));
    reads.push_back(countFinished(evidence));
    if (hadQueueNames) {
        reads.push_back(readQueueNames());
    }
    if (withSamples) {
        reads.push_back(readLibraryProblems(evidence));
        reads.push_back(readOutcomes(status.now.value_or(0)));
    }
    const QList<Result<Done>> outcomes = co_await runTogether(std::move(reads));
    for (const Result<Done>& outcome : outcomes) {
        co_await outcome;
    }

    for (qsizetype lane = 0; lane < m_queue.lanes.size(); ++lane) {
        if (m_queue.lanes[lane].isPerWorker()) {
            evidence.lanes[lane] = runningJobsOf(evidence);
        }
    }
    evidence.libraryProblems += m_libraryProblems;
    evidence.cannotTell("blocked", tr("whether a job is blocked or a schedule has stopped"),
                        m_libraryFailure);
    countJobs(evidence);
    evidence.outcomes = m_outcomes;
    if (status.failed == 0) {
        evidence.cannotTell("failing", tr("whether jobs fail and are removed"), m_logFailure);
    }
    m_queue.code->inspect(evidence);
    measureWaiting(evidence);
    addFinishedWithoutTimes(evidence);
    compareWithEarlierReads(evidence);
    describeWorkers(evidence, queuesWithJobs(evidence), status.delayed != 0);
    examineQueue(evidence);
    co_return status;
}

Task<Done> StatusReader::readQueueNames()
{
    if (m_queue.address.isInstallation()) {
        const Result<QList<QByteArray>> names =
            co_await attempt(queues::readQueueNames(*m_reader, m_queue.address));
        for (LibraryLane& lane : m_queue.lanes) {
            if (!lane.isShared()) {
                lane.setNames(m_queue.address, names);
            }
        }
    }
    m_hasQueueNames = true;
    co_return Done{};
}

Task<Done> StatusReader::readLanes(QueueEvidence& evidence, bool withSamples)
{
    std::vector<Task<LaneReading>> reads;
    reads.reserve(static_cast<std::size_t>(m_queue.lanes.size()));
    for (qsizetype lane = 0; lane < m_queue.lanes.size(); ++lane) {
        reads.push_back(readLane(*m_reader, evidence.queue, lane,
                                 {evidence.status.now,
                                  withSamples || m_queue.lanes[lane].meaning == Meaning::LeaseDeadline,
                                  m_largeJobs[lane], m_sampled.value(lane).sample.spreadOver}));
    }
    const QList<Result<LaneReading>> readings = co_await runTogether(std::move(reads));
    for (const Result<LaneReading>& outcome : readings) {
        const LaneReading reading = co_await outcome;
        evidence.lanes.append(reading);
    }
    if (withSamples) {
        m_sampled = evidence.lanes;
        m_nextSample.setRemainingTime(sampleInterval);
        m_readsSinceSample = 0;
        co_return Done{};
    }
    for (qsizetype lane = 0; lane < m_sampled.size(); ++lane) {
        const LibraryLane& layout = evidence.queue.lanes[lane];
        LaneReading& reading = evidence.lanes[lane];
        // Lanes that are shared, and leases, are sampled with every read.
        if (layout.isShared() || layout.meaning == Meaning::LeaseDeadline ||
            evidence.queue.address.isInstallation()) {
            m_sampled[lane].sample.spreadOver = reading.sample.spreadOver;
            continue;
        }
        reading.sample = reading.size == 0 ? LaneSample() : m_sampled[lane].sample;
        const bool isTransient = layout.isReady || layout.state == JobState::Claimed;
        if (!isTransient && hasChangedMuch(m_sampled[lane], reading)) {
            m_nextSample = QDeadlineTimer();
        }
        if (layout.state == JobState::Dead &&
            reading.size.value_or(0) < m_sampled[lane].size.value_or(0) / 2) {
            m_outcomes = RecentOutcomes();
        }
    }
    co_return Done{};
}

Task<Done> StatusReader::readLibraryProblems(QueueEvidence& evidence)
{
    const Result<QList<QueueProblem>> found = co_await attempt(
        m_queue.code->findProblems(*m_reader, evidence.queue, evidence.status.now.value_or(0)));
    if (!found && found.error().kind == ErrorKind::Unreachable) {
        co_return fail(found.error());
    }
    m_libraryProblems = found.value_or(QList<QueueProblem>());
    m_libraryFailure = found ? std::nullopt : std::optional(found.error());
    co_return Done{};
}

Task<Done> StatusReader::readOutcomes(double now)
{
    const Origin origin = co_await currentOrigin();
    ConcurrentTask<KeptOutcomes> readingKept(readKeptOutcomes(*m_reader, m_queue, now), origin);
    const Result<RecentOutcomes> logged =
        co_await attempt(m_queue.code->readLoggedOutcomes(*m_reader, m_queue, now));
    m_outcomes = logged.value_or(RecentOutcomes());
    m_logFailure = logged ? std::nullopt : std::optional(logged.error());
    m_outcomes.kept = co_await readingKept.join();
    co_return Done{};
}

Task<Done> StatusReader::countFinished(QueueEvidence& evidence)
{
    const DescribedQueue& queue = evidence.queue;
    if (!queue.codec.isTime() || m_reader->session().clock.source() == Clock::Source::Manual) {
        co_return Done{};
    }
    // Counting lags slightly, so that a job finishing right now is not missed.
    const double upTo = *evidence.status.now - queue.codec.lengthOf(Duration(50ms));
    const bool hasCounters = !queue.library->processedCounter.isEmpty();
    // An installation's counters do not say which queue a job was in.
    if (hasCounters && queue.library->processedCounter.hasQueue() == queue.address.isInstallation()) {
        co_return Done{};
    }
    const double from = std::exchange(m_countedUpTo, upTo).value_or(upTo);
    ReadBatch batch;
    for (qsizetype lane = 0; lane < queue.lanes.size(); ++lane) {
        const LibraryLane& layout = queue.lanes[lane];
        if (layout.meaning == Meaning::Finished) {
            batch.request("finished",
                          Command("ZCOUNT", *layout.shown.key, exclusiveBound(queue.scoreOf(lane, from)),
                                  queue.scoreOf(lane, upTo)),
                          lane);
        }
    }
    if (batch.isEmpty()) {
        co_return Done{};
    }
    if (hasCounters) {
        batch.request("processed", Command("GET", queue.key(queue.library->processedCounter)));
        batch.request("failed", Command("GET", queue.key(queue.library->failedCounter)));
    }
    const BatchReplies replies = co_await m_reader->read(batch);
    if (replies.checkAll()) {
        for (qsizetype lane = 0; lane < queue.lanes.size(); ++lane) {
            m_finished += replies.count("finished", lane).value_or(0);
        }
        evidence.status.finishedSoFar = m_finished + wholeNumber(replies.at("processed").score()) -
                                        wholeNumber(replies.at("failed").score());
    }
    co_return Done{};
}

/// Where no finish time is stored, the growth of the sets of finished jobs counts them.
void StatusReader::addFinishedWithoutTimes(QueueEvidence& evidence)
{
    std::optional<qint64> size;
    for (qsizetype lane = 0; lane < m_queue.lanes.size(); ++lane) {
        if (m_queue.lanes[lane].keys.first().kind != KeyKind::Set) {
            continue;
        }
        if (!evidence.lanes[lane].size) {
            return;
        }
        size = size.value_or(0) + *evidence.lanes[lane].size;
    }
    if (size) {
        m_finished += std::max<qint64>(*size - m_finishedWithoutTimes.value_or(*size), 0);
        m_finishedWithoutTimes = size;
        evidence.status.finishedSoFar = m_finished;
    }
}

void StatusReader::compareWithEarlierReads(QueueEvidence& evidence)
{
    QueueStatus& status = evidence.status;
    const auto ready = std::ranges::find_if(m_queue.lanes, &LibraryLane::isReady);
    const std::optional<JobSnapshot> next = evidence.lanes.value(ready - m_queue.lanes.begin()).first;
    const std::optional<QByteArray> nextJob = next ? std::optional(next->job.id) : std::nullopt;
    // A worker that is between two jobs cannot be told from other clients, but the queue moves.
    if (m_nextJob && m_nextJob != nextJob && evidence.mayMissBusyWorkers() && status.workers == 0) {
        evidence.workers.count = status.workers = std::nullopt;
    }
    if (std::exchange(m_nextJob, nextJob) != nextJob || !nextJob) {
        m_sinceNextJobChanged.start();
    }
    evidence.nextJobUnchangedFor = std::chrono::milliseconds(m_sinceNextJobChanged.elapsed());

    // Bull locks a job just after it has made it active.
    const QHash<QByteArray, QElapsedTimer> before = std::exchange(m_unlockedSince, {});
    for (const QByteArray& id : std::as_const(evidence.unlockedJobs)) {
        QElapsedTimer& since = m_unlockedSince[id] = before.value(id);
        if (!since.isValid()) {
            since.start();
        }
        if (since.elapsed() >= secondLook.count()) {
            evidence.stalledJobs.append(id);
        } else {
            status.recheckAfter = secondLook + 20ms;
        }
    }

    if (status.waiting) {
        m_trend.add(m_reader->session().clock.runningTime(), *status.waiting);
        status.trend = m_trend.trend();
    }
    QSet<QueueAddress>& busy = m_reader->busyQueues;
    busy.remove(m_queue.address);
    for (const QueueAddress& other : std::as_const(busy)) {
        if (other.installation() == m_queue.address.installation() && !other.isInstallation() &&
            m_queue.library->sharesWorkers) {
            evidence.busyNeighbours.append(other.name);
        }
    }
    std::ranges::sort(evidence.busyNeighbours);
    if (status.active > 0) {
        busy.insert(m_queue.address);
    }
}

Task<QList<QByteArray>> readQueueNames(QueueReader& reader, QueueAddress installation)
{
    const KeyTemplate& registry = descriptionOf(installation.library).registry.key;
    if (!registry.hasQueue()) {
        co_return co_await readNames(reader, registry.key(installation));
    }
    if (reader.queuesOf(installation).isEmpty()) {
        co_return fail(ErrorKind::BadInput,
                       tr("%1 keeps no list of its queues.").arg(libraryTitleOf(installation.library)),
                       tr("Open a queue by its name."));
    }
    co_return reader.queuesOf(installation);
}

} // namespace scoreline::queues
