#include "models/queues/workers/practice_crew.h"

#include <cmath>
#include <numeric>

namespace scoreline::queues {
namespace {

using namespace std::chrono_literals;

/// Long enough to see that a lease has run out.
constexpr Duration recoveryDelay = 3s;

} // namespace

Result<Done> CrewHabits::validate() const
{
    if (jobTime < 10ms || jobTime > 1h) {
        return fail(ErrorKind::BadInput, tr("The time for a job is out of range."), tr("Give 10ms to 1h."));
    }
    if (std::isnan(failureShare) || failureShare < 0 || failureShare > 1) {
        return fail(ErrorKind::BadInput, tr("The failure rate is no percentage."), tr("Give 0 to 100."));
    }
    return Done{};
}

Task<Done> PracticeCrew::start(KeyFacts queue, qsizetype size, Force force)
{
    co_await m_session.clock.now(queue.codec);
    co_await leaseLength(m_habits.lease, queue.codec);
    co_await checkWriteAs(Role::Queue, m_session, queue, force);
    if (queue.key != m_queue.key) {
        resize(0);
    }
    m_queue = queue;
    m_force = force;
    resize(size);
    co_return Done{};
}

void PracticeCrew::resize(qsizetype size)
{
    for (qsizetype missing = std::min(size, mostWorkers) - this->size(); missing > 0; --missing) {
        hire();
    }
    for (auto hand = m_hands.rbegin(); hand != m_hands.rend() && this->size() > size; ++hand) {
        hand->isLeaving = true;
        hand->worker->stop(0ms);
    }
    m_wantsCrash = m_wantsCrash && size > 0;
    emit sizeChanged();
}

void PracticeCrew::setHabits(const CrewHabits& habits)
{
    const qsizetype before = size();
    // A lease of the other kind, a length of time or a bare number, is meant for another queue.
    if (std::exchange(m_habits, habits).lease != habits.lease && m_queue.codec.lengthOf(habits.lease)) {
        resize(0);
        resize(before);
    }
}

void PracticeCrew::crashOne()
{
    m_wantsCrash = true;
    crashIfWanted();
}

QList<Lease> PracticeCrew::dismiss()
{
    QList<Lease> leases;
    for (const Hand& hand : m_hands) {
        leases += hand.worker->leases();
    }
    m_hands.clear();
    emit sizeChanged();
    return leases;
}

qsizetype PracticeCrew::size() const
{
    return std::count_if(m_hands.begin(), m_hands.end(), [](const Hand& hand) { return !hand.isLeaving; });
}

qsizetype PracticeCrew::leaseCount() const
{
    return std::accumulate(m_hands.begin(), m_hands.end(), qsizetype{0}, [](qsizetype sum, const Hand& hand) {
        return sum + hand.worker->leases().size();
    });
}

void PracticeCrew::hire()
{
    Hand& hand = m_hands.emplace_back();
    hand.session = m_session.openAnother();
    const WorkerSettings settings{.owner = QStringLiteral("practice-%1").arg(++m_hired),
                                  .lease = m_habits.lease,
                                  .recoveryDelay = recoveryDelay,
                                  .force = m_force};
    hand.worker = std::make_unique<Worker>(
        *hand.session, m_queue, settings,
        [this](const ClaimedJob& /*job*/, const std::stop_token& stop) { return pretend(stop); });
    // Both are queued, because they destroy the worker that is calling.
    connect(hand.worker.get(), &Worker::claimed, this, &PracticeCrew::crashIfWanted, Qt::QueuedConnection);
    hand.running.start(hand.worker->run(), [this, &hand](const Result<Done>& outcome) {
        const bool wasRefused = !outcome && !hand.isLeaving;
        hand.isLeaving = true;
        QTimer::singleShot(0, this, [this] {
            m_hands.remove_if([](const Hand& other) { return !other.running.isBusy(); });
            emit sizeChanged();
        });
        if (wasRefused) {
            emit refused(outcome.error());
        }
    });
}

void PracticeCrew::crashIfWanted()
{
    const auto victim = std::find_if(m_hands.begin(), m_hands.end(), [](const Hand& hand) {
        return !hand.isLeaving && !hand.worker->leases().isEmpty();
    });
    if (!m_wantsCrash || victim == m_hands.end()) {
        return;
    }
    m_wantsCrash = false;
    const QString name = victim->worker->owner();
    const QByteArray job = victim->worker->leases().first().id;
    m_hands.erase(victim);
    hire();
    emit crashed(name, job);
}

Task<Done> PracticeCrew::pretend(std::stop_token stop)
{
    const Completion<Done> ended;
    const Result<Done> outcome = m_random.generateDouble() < m_habits.failureShare
                                     ? Result<Done>(fail(ErrorKind::BadInput, tr("a pretended failure")))
                                     : Done{};
    const auto time = m_habits.jobTime * (0.5 + m_random.generateDouble());
    QTimer::singleShot(std::chrono::duration_cast<std::chrono::milliseconds>(time),
                       [ended, outcome] { ended.resolve(outcome); });
    const std::function<void()> giveBack = [ended] { ended.resolve(fail(ErrorKind::Stopped, {})); };
    const std::stop_callback onStop(stop, giveBack);
    co_return co_await ended;
}

} // namespace scoreline::queues
