#include "models/history/key_history.h"

#include "models/history/watcher.h"

namespace scoreline::history {
namespace {

/// After this many new samples, reload them from the file, where they have been thinned.
constexpr qsizetype samplesBetweenLoads = 1000;
/// The limit while the file cannot be used.
constexpr qsizetype maxSamplesHeld = 5000;

} // namespace

KeyHistory::KeyHistory(Session& session, const QString& storePath, const QList<Watch>& firstWatches)
    : m_clock(session.clock), m_store(storePath, session.client.endpoint().address()),
      m_watcher(std::make_unique<Watcher>(session, m_store, firstWatches)),
      m_poller(
          interval, [this, &session] { return takeSample(session); },
          [this](const Result<QList<Sample>>& taken) {
              // A failed sample is left out, and so shows as a gap.
              if (taken) {
                  add(taken->first());
              }
              // The command line adds marks too.
              loadMarks();
              announce();
          })
{
    const auto followConnection = [this, &session] {
        m_nextFingerprint = QDeadlineTimer();
        if (session.client.state() == Client::State::Connected) {
            m_following.start(
                followServer(session), [](const Result<Done>& /*followed*/) {}, Origin::Routine);
        }
    };
    connect(&session.client, &Client::stateChanged, this, followConnection);
    followConnection();
}

KeyHistory::~KeyHistory() = default;

Task<QList<Sample>> KeyHistory::takeSample(Session& session)
{
    const QList<QByteArray> keys{m_key};
    const QList<Sample> samples = co_await takeSamples(session, keys, interval, m_asksForMemory);
    if (m_nextFingerprint.hasExpired()) {
        co_await followServer(session);
    }
    co_return samples;
}

/// A new connection can lead to another server, which has a history of its own.
Task<Done> KeyHistory::followServer(Session& session)
{
    const ServerFingerprint now = co_await readFingerprint(session);
    if (now.isEmpty()) {
        m_nextFingerprint = QDeadlineTimer(QDeadlineTimer::Forever);
        co_return Done{};
    }
    m_nextFingerprint.setRemainingTime(fingerprintEvery);
    const bool mayBeAnotherServer = m_store.server().isEmpty() || isAnotherServer(m_store.server(), now);
    m_store.setServer(now);
    if (mayBeAnotherServer && m_poller.isActive()) {
        m_samples.clear();
        m_latest.reset();
        loadSamples();
        loadMarks();
    }
    co_return Done{};
}

void KeyHistory::announce()
{
    if (const QString notice = m_store.takeNotice(); !notice.isEmpty()) {
        m_damageNotice = notice;
    }
    emit changed();
}

void KeyHistory::stop()
{
    m_poller.setActive(false);
    m_loading.cancel();
    m_loadingMarks.cancel();
    m_samples.clear();
    m_marks.clear();
    m_latest.reset();
}

void KeyHistory::watch(const QByteArray& key)
{
    stop();
    m_key = key;
    m_asksForMemory = true;
    loadSamples();
    loadMarks();
    m_poller.setActive(true);
    emit changed();
}

void KeyHistory::mark(const QByteArray& key, const Mark& mark)
{
    m_marking.start(m_store.addMark(key, mark), [this](const Result<Done>& saved) {
        if (!saved) {
            m_storageProblem = saved.error();
        }
    });
    if (key == m_key && m_poller.isActive()) {
        m_marks.append(mark);
        loadMarks();
        emit changed();
    }
}

bool KeyHistory::isSampling(const QByteArray& key) const
{
    return (m_poller.isActive() && key == m_key) || m_watcher->covers(key);
}

std::optional<Mark> KeyHistory::lastMark(const QString& kind) const
{
    const auto found =
        std::find_if(m_marks.rbegin(), m_marks.rend(), [&](const Mark& mark) { return mark.kind == kind; });
    return found != m_marks.rend() ? std::optional(*found) : std::nullopt;
}

void KeyHistory::loadSamples()
{
    m_addedSinceLoading = 0;
    m_loading.start(
        m_store.read(m_key, localNow() - sampleRetention), [this](const Result<QList<Sample>>& stored) {
            if (!stored) {
                m_storageProblem = stored.error();
            } else if (!stored->isEmpty()) {
                m_samples.removeIf([&](const Sample& sample) { return sample.time <= stored->last().time; });
                m_samples = *stored + m_samples;
            }
            announce();
        });
}

void KeyHistory::loadMarks()
{
    m_loadingMarks.start(m_store.readMarks(m_key), [this](const Result<QList<Mark>>& stored) {
        if (stored && std::exchange(m_marks, *stored) != *stored) {
            emit changed();
        }
    });
}

void KeyHistory::add(const Sample& sample)
{
    m_latest = sample;
    m_samples.append(sample);
    m_asksForMemory = sample.bytes.has_value();
    if (++m_addedSinceLoading >= samplesBetweenLoads) {
        m_samples.remove(0, std::max<qsizetype>(m_samples.size() - maxSamplesHeld, 0));
        loadSamples();
    }
    // The watcher already stores this key as often, and with more measures.
    if (m_watcher->roundInterval() <= interval && m_watcher->keys().contains(m_key) && !m_storageProblem) {
        return;
    }
    m_saving.start(m_store.append(m_key, sample), [this](const Result<Done>& saved) {
        m_storageProblem = saved ? std::nullopt : std::optional(saved.error());
    });
}

} // namespace scoreline::history
