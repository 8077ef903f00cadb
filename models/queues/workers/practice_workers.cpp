#include "models/queues/workers/practice_workers.h"

#include <cmath>
#include <numeric>

namespace scoreline::queues {
namespace {

/// Long enough for the user to see that a lease has expired.
constexpr Duration recoveryDelay = 3s;

} // namespace

Result<Done> PracticeWorkerOptions::validate() const
{
    if (jobTime < 10ms || jobTime > 1h) {
        return fail(ErrorKind::BadInput, tr("The job duration is out of range."),
                    tr("Use a duration from 10ms to 1h."));
    }
    if (std::isnan(failureShare) || failureShare < 0 || failureShare > 1) {
        return fail(ErrorKind::BadInput, tr("The failure rate is not a valid percentage."),
                    tr("Use a number from 0 to 100."));
    }
    return Done{};
}

Task<Done> PracticeWorkers::start(KeyFacts queue, qsizetype size, Force force)
{
    co_await m_session.clock.now(queue.codec);
    co_await leaseLength(m_options.lease, queue.codec);
    co_await checkWriteAs(Role::Queue, m_session, queue, force);
    if (queue.key != m_queue.key) {
        resize(0);
    }
    m_queue = queue;
    m_force = force;
    resize(size);
    co_return Done{};
}

void PracticeWorkers::resize(qsizetype size)
{
    for (qsizetype missing = std::min(size, maxWorkers) - this->size(); missing > 0; --missing) {
        addWorker();
    }
    for (auto entry = m_entries.rbegin(); entry != m_entries.rend() && this->size() > size; ++entry) {
        entry->isLeaving = true;
        entry->worker->stop(0ms);
    }
    m_crashPending = m_crashPending && size > 0;
    emit sizeChanged();
}

void PracticeWorkers::setOptions(const PracticeWorkerOptions& options)
{
    const qsizetype before = size();
    // A lease that does not suit this queue's unit (a duration or a plain number) is meant for another queue.
    if (std::exchange(m_options, options).lease != options.lease && m_queue.codec.lengthOf(options.lease)) {
        resize(0);
        resize(before);
    }
}

void PracticeWorkers::crashOne()
{
    m_crashPending = true;
    crashIfPending();
}

QList<Lease> PracticeWorkers::stopAll()
{
    QList<Lease> leases;
    for (const Entry& entry : m_entries) {
        leases += entry.worker->leases();
    }
    m_entries.clear();
    emit sizeChanged();
    return leases;
}

qsizetype PracticeWorkers::size() const
{
    return std::ranges::count_if(m_entries, [](const Entry& entry) { return !entry.isLeaving; });
}

qsizetype PracticeWorkers::leaseCount() const
{
    return std::accumulate(
        m_entries.begin(), m_entries.end(), qsizetype{0},
        [](qsizetype sum, const Entry& entry) { return sum + entry.worker->leases().size(); });
}

void PracticeWorkers::addWorker()
{
    Entry& entry = m_entries.emplace_back();
    entry.session = m_session.openAnother();
    const WorkerSettings settings{.owner = QStringLiteral("practice-%1").arg(++m_startedCount),
                                  .lease = m_options.lease,
                                  .recoveryDelay = recoveryDelay,
                                  .force = m_force};
    entry.worker = std::make_unique<Worker>(
        *entry.session, m_queue, settings,
        [this](const ClaimedJob& /*job*/, const std::stop_token& stop) { return simulateJob(stop); });
    // Both callbacks are queued, because they destroy the calling worker.
    connect(entry.worker.get(), &Worker::claimed, this, &PracticeWorkers::crashIfPending,
            Qt::QueuedConnection);
    entry.running.start(entry.worker->run(), [this, &entry](const Result<Done>& outcome) {
        const bool hasFailed = !outcome && !entry.isLeaving;
        entry.isLeaving = true;
        QTimer::singleShot(0, this, [this] {
            m_entries.remove_if([](const Entry& other) { return !other.running.isBusy(); });
            emit sizeChanged();
        });
        if (hasFailed) {
            emit failed(outcome.error());
        }
    });
}

void PracticeWorkers::crashIfPending()
{
    const auto victim = std::ranges::find_if(
        m_entries, [](const Entry& entry) { return !entry.isLeaving && !entry.worker->leases().isEmpty(); });
    if (!m_crashPending || victim == m_entries.end()) {
        return;
    }
    m_crashPending = false;
    const QString name = victim->worker->owner();
    const QByteArray job = victim->worker->leases().first().id;
    m_entries.erase(victim);
    addWorker();
    emit crashed(name, job);
}

Task<Done> PracticeWorkers::simulateJob(std::stop_token stop)
{
    const Completion<Done> ended;
    const Result<Done> outcome = m_random.generateDouble() < m_options.failureShare
                                     ? Result<Done>(fail(ErrorKind::BadInput, tr("a pretended failure")))
                                     : Done{};
    const auto time = m_options.jobTime * (0.5 + m_random.generateDouble());
    QTimer::singleShot(std::chrono::duration_cast<std::chrono::milliseconds>(time),
                       [ended, outcome] { ended.resolve(outcome); });
    const std::function<void()> release = [ended] { ended.resolve(fail(ErrorKind::Stopped, {})); };
    const std::stop_callback onStop(stop, release);
    co_return co_await ended;
}

} // namespace scoreline::queues
