#include "models/health/overview/queue_monitor.h"

#include "models/health/overview/database_reading.h"

namespace scoreline::health {

using namespace history;
using namespace queues;

namespace {

constexpr std::chrono::milliseconds minQueueInterval = 2s;
/// Leaves over half of the read budget to the open view and the scan.
constexpr std::chrono::milliseconds intervalPerQueue = 100ms;

Sample sampleOf(const QueueStatus& status, Instant time, Duration interval)
{
    Sample sample{.time = time,
                  .members = status.jobs,
                  .bytes = status.bytes,
                  .interval = interval,
                  .bytesAreScaled = true,
                  .waiting = status.waiting,
                  .active = status.active,
                  .failed = status.failed};
    if (status.oldestWait || status.due == 0) {
        sample.oldestWaitMilliseconds =
            std::chrono::floor<std::chrono::milliseconds>(status.oldestWait.value_or(0s)).count();
    }
    return sample;
}

} // namespace

QueueMonitor::QueueMonitor(std::shared_ptr<QueueReader> reader, SampleStore& store)
    : m_reader(std::move(reader)), m_store(store), m_poller(
                                                       minQueueInterval, [this] { return readAll(); },
                                                       [this](const Result<Done>& outcome) {
                                                           m_isConfirming = m_isConfirming && outcome;
                                                           emit changed();
                                                       })
{
    m_secondLook.setSingleShot(true);
    m_secondLook.callOnTimeout(this, &QueueMonitor::readSoon);
    connect(&m_reader->session().clock, &Clock::changed, this, [this] {
        if (m_reader->session().clock.source() == Clock::Source::Manual) {
            readSoon();
        }
    });
}

void QueueMonitor::setQueues(const QList<KeyFacts>& keys)
{
    for (Monitored& queue : m_queues) {
        queue.isListed = false;
    }
    QList<QueueAddress> listed;
    for (const KeyFacts& facts : keys) {
        if (const std::optional<QueueAddress> address = queueOf(m_reader->session(), facts)) {
            if (!std::exchange(add(facts, *address).isListed, true)) {
                listed.append(*address);
            }
        }
    }
    m_reader->setKnownQueues(listed);
    removeUnused();
}

std::shared_ptr<JobSource> QueueMonitor::open(const KeyFacts& facts)
{
    m_open = facts.owningQueue ? std::nullopt : queueOf(m_reader->session(), facts);
    const std::shared_ptr<JobSource> source =
        m_open ? add(facts, *m_open).source : jobSourceFor(m_reader, facts);
    removeUnused();
    return source;
}

QueueMonitor::Monitored& QueueMonitor::add(const KeyFacts& facts, const QueueAddress& address)
{
    Monitored& queue = m_queues[address];
    // Only Scoreline's own queues have a unit, and a role, that the user can change.
    const bool hasChanged = queue.source && address.library == ownLibrary &&
                            (queue.source->codec() != facts.codec || queue.isGuess != facts.roleIsGuess());
    if (!queue.source || hasChanged) {
        queue = {.source = jobSourceFor(m_reader, facts),
                 .isListed = queue.isListed,
                 .isGuess = facts.roleIsGuess()};
    }
    return queue;
}

void QueueMonitor::removeUnused()
{
    m_queues.removeIf([this](QHash<QueueAddress, Monitored>::iterator queue) {
        return !queue->isListed && queue.key() != m_open;
    });
    m_poller.setInterval(interval());
    if (std::ranges::any_of(m_queues, [](const Monitored& queue) { return !queue.status; })) {
        m_poller.setActive(true, Origin::Routine);
        m_poller.readSoon();
    }
    m_poller.setActive(!m_queues.isEmpty(), Origin::Routine);
}

Task<QueueStatus> QueueMonitor::read(std::shared_ptr<JobSource> source)
{
    const QueueStatus status = co_await source->readStatus();
    if (const auto queue = m_queues.find(source->address());
        queue != m_queues.end() && queue->source == source) {
        queue->status = status;
        queue->freshUntil.setRemainingTime(minQueueInterval / 2);
        QMetaObject::invokeMethod(this, &QueueMonitor::changed, Qt::QueuedConnection);
    }
    co_return status;
}

QList<QueueReading> QueueMonitor::readings() const
{
    QList<QueueReading> all;
    for (const auto [address, queue] : m_queues.asKeyValueRange()) {
        if (queue.isListed) {
            all.append({address, queue.status});
        }
    }
    return all;
}

QList<std::shared_ptr<JobSource>> QueueMonitor::sources() const
{
    QList<std::shared_ptr<JobSource>> all =
        mapped(readings(), [this](const QueueReading& queue) { return m_queues[queue.address].source; });
    std::ranges::sort(
        all, {}, [](const std::shared_ptr<JobSource>& source) { return subjectIdOf(source->address()); });
    return all;
}

QueueReading QueueMonitor::readingOf(const QueueAddress& queue) const
{
    return {queue, m_queues.value(queue).status};
}

std::chrono::milliseconds QueueMonitor::interval() const
{
    return std::max<std::chrono::milliseconds>(minQueueInterval, intervalPerQueue * m_queues.size());
}

Task<Done> QueueMonitor::readAll()
{
    // A read that follows a change is for the queues that it concerns, if there are any.
    const Origin origin = co_await currentOrigin();
    const auto isUnsettled = [](const Monitored& queue) {
        return !queue.status || (*queue.status && (*queue.status)->recheckAfter);
    };
    const bool isPartial = origin != Origin::Background && std::ranges::any_of(m_queues, isUnsettled);
    QList<std::shared_ptr<JobSource>> sources;
    QList<std::shared_ptr<JobSource>> unseeded;
    bool isFirstLook = false;
    for (Monitored& queue : m_queues) {
        if (isPartial ? isUnsettled(queue) : queue.freshUntil.hasExpired()) {
            sources.append(queue.source);
            isFirstLook = isFirstLook || !queue.status;
        }
        if (!std::exchange(queue.isSeeded, true)) {
            unseeded.append(queue.source);
        }
    }
    if (!unseeded.isEmpty()) {
        m_seeding.emplace_back().start(seedTrends(m_store, unseeded, m_reader->session().clock.runningTime()),
                                       [](const Result<Done>&) {});
    }
    const QList<JobSource*> pointers = mapped(sources, &std::shared_ptr<JobSource>::get);
    const QList<Result<QueueStatus>> statuses = co_await readStatuses(pointers);
    for (qsizetype index = 0; index < sources.size(); ++index) {
        // The last status stays on screen, marked as stale, while the server is away.
        if (!statuses[index] && statuses[index].error().kind == ErrorKind::Unreachable) {
            co_return fail(statuses[index].error());
        }
        if (const auto queue = m_queues.find(sources[index]->address());
            queue != m_queues.end() && queue->source == sources[index]) {
            queue->status = statuses[index];
        }
    }
    m_isConfirming = isFirstLook && scheduleSecondLook();
    if (!isPartial || isFirstLook) {
        storeSamples();
    }
    co_return Done{};
}

bool QueueMonitor::scheduleSecondLook()
{
    std::optional<Duration> pause;
    for (const Monitored& queue : std::as_const(m_queues)) {
        if (queue.status && *queue.status) {
            pause = std::max(pause, (*queue.status)->recheckAfter);
        }
    }
    if (pause) {
        m_secondLook.start(std::chrono::ceil<std::chrono::milliseconds>(*pause));
    }
    return pause.has_value();
}

void QueueMonitor::storeSamples()
{
    const Instant time =
        std::chrono::floor<std::chrono::milliseconds>(m_reader->session().clock.runningTime());
    // The read budget, or a slow link, may stretch the rounds.
    const Duration wait =
        std::clamp<Duration>(time - std::exchange(m_lastSampleAt, time), interval(), 4 * interval());
    Round round;
    for (const auto [address, queue] : m_queues.asKeyValueRange()) {
        if (queue.status && *queue.status && !(*queue.status)->laneFailure) {
            round.readings.append(
                {seriesNameOf(address), sampleOf(**queue.status, time, wait + interval() / 2)});
        }
    }
    m_seeding.remove_if([](const TaskSlot& slot) { return !slot.isBusy(); });
    m_storing.start(m_store.record(round), [this](const Result<Done>& /*stored*/) { emit sampled(); });
}

} // namespace scoreline::health
