#include "models/history/watcher.h"

#include "models/base/values/bytes.h"
#include "models/base/values/number_text.h"
#include "models/base/values/time_text.h"

#include <QElapsedTimer>

namespace scoreline::history {
namespace {

constexpr Duration minInterval = 2s;
constexpr Duration intervalPerKey = 30ms;
constexpr Duration maxInterval = 5min;
constexpr Duration maxIntervalAfterFailure = 30s;
constexpr int idleToWorkRatio = 9;
constexpr int scanStepsPerRound = 10;

} // namespace

Duration defaultIntervalFor(qsizetype keys)
{
    return std::max<Duration>(minInterval, intervalPerKey * keys);
}

Duration intervalAfter(Duration took, Duration usual)
{
    return std::max(usual, std::min(took * idleToWorkRatio, maxInterval));
}

Watcher::Watcher(Session& session, SampleStore& store, const QList<Watch>& firstWatches)
    : m_parent(session), m_store(store), m_interval(minInterval)
{
    m_timer.setSingleShot(true);
    m_timer.callOnTimeout(this, [this] { start(); });
    connect(&session.client, &Client::stateChanged, this, [this] {
        // Once the main connection can log in again, the watcher's connection can too.
        if (m_session && m_parent.client.state() == Client::State::Connected) {
            m_session->client.retryNow();
        }
    });
    start(firstWatches);
}

bool Watcher::covers(const QByteArray& key) const
{
    return std::ranges::any_of(m_watches, [&](const Watch& watch) { return watch.covers(key); });
}

bool Watcher::isAllowed(const QByteArray& command) const
{
    return !m_sampler || m_sampler->probe().allows(command);
}

Task<Done> Watcher::setWatched(Watch watch, bool watched)
{
    const QList<Watch> entries{watch};
    co_await m_store.setWatched(entries, watched);
    m_watches = co_await m_store.readWatches();
    m_isRoundPending = m_round.isBusy();
    if (!m_isRoundPending) {
        m_timer.start(0);
    }
    emit changed();
    co_return Done{};
}

void Watcher::start(const QList<Watch>& additions)
{
    m_round.start(
        takeRound(additions),
        [this](const Result<Done>& taken) {
            m_hasReadList = true;
            if (!taken) {
                m_sampled.clear();
                m_caveats = {tr("The watch list is not being sampled. %1").arg(taken.error().cause)};
                m_interval = std::min(m_interval * 2, std::max(m_interval, maxIntervalAfterFailure));
            }
            m_timer.start(std::exchange(m_isRoundPending, false)
                              ? 0ms
                              : std::chrono::ceil<std::chrono::milliseconds>(m_interval));
            emit changed();
        },
        m_sampled.isEmpty() ? Origin::Routine : Origin::Background);
}

Task<Done> Watcher::takeRound(QList<Watch> additions)
{
    if (!additions.isEmpty()) {
        co_await m_store.setWatched(additions, true);
    }
    // The command line changes the list too.
    m_watches = co_await m_store.readWatches();
    if (m_watches.isEmpty()) {
        m_sampled.clear();
        m_caveats.clear();
        m_interval = minInterval;
        co_return Done{};
    }
    const bool isFirst = !m_session;
    if (isFirst) {
        m_session = m_parent.openAnother(samplerClientName);
        m_sampler = std::make_unique<Sampler>(*m_session, Sampler::Options());
        m_keys = std::make_unique<WatchedKeys>(*m_session);
    }
    QElapsedTimer timer;
    timer.start();
    co_await m_session->clock.synchronize();
    m_keys->setWatches(m_watches);
    co_await m_keys->scan(scanStepsPerRound);
    const QList<QByteArray> keys = m_keys->keys();
    Round round = co_await m_sampler->takeRound(keys);
    const Duration took = std::chrono::milliseconds(timer.elapsed());
    // The first round also logs in and describes every key, which says nothing about a slow server.
    m_interval = intervalAfter(isFirst ? Duration() : took, defaultIntervalFor(keys.size()));
    m_sampled.clear();
    for (Reading& reading : round.readings) {
        reading.sample.interval = m_interval + took;
        m_sampled.append(reading.key);
    }
    noteCaveats(round, defaultIntervalFor(keys.size()));
    co_return co_await m_store.record(round);
}

void Watcher::noteCaveats(const Round& round, Duration defaultInterval)
{
    m_caveats = m_keys->caveats();
    if (!round.problems.isEmpty()) {
        const auto& [key, error] = round.problems.first();
        m_caveats << countText(round.problems.size(), tr("%1 key cannot be sampled."),
                               tr("%1 keys cannot be sampled.")) +
                         u' ' + previewText(key, 60) + ": " + error.cause;
    }
    if (m_interval > defaultInterval) {
        m_caveats << tr("The server is responding slowly, so the next sample is in %1.")
                         .arg(durationText(m_interval));
    }
}

} // namespace scoreline::history
