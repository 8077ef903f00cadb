#include "models/keys/catalog/key_catalog.h"

namespace scoreline::inline keys {

namespace {
constexpr std::chrono::milliseconds minScanPause = 3s;
constexpr std::chrono::milliseconds maxScanPause = 2min;
/// The pause is this many times as long as the scan, so that a large keyspace is rarely being scanned.
constexpr int pauseFactor = 30;
} // namespace

KeyCatalog::KeyCatalog(Session& session)
    : m_session(session), m_counter(
                              1s, [this] { return count(); }, [](const Result<Done>&) {})
{
    m_nextScan.setSingleShot(true);
    m_nextScan.callOnTimeout(this, [this] {
        m_scanIsDue = true;
        scanIfDue();
    });
    m_signalTimer.setSingleShot(true);
    m_signalTimer.callOnTimeout(this, &KeyCatalog::keysChanged);
    connect(&session.client, &Client::stateChanged, this, [this] {
        if (m_session.client.state() == Client::State::Connected && m_problem) {
            m_nextScan.start(0);
        }
    });
    // The list shows each key's role, which comes from the patterns.
    connect(&session.patterns, &PatternStore::changed, this, &KeyCatalog::countsChanged);
    m_counter.setActive(true);
}

void KeyCatalog::setScanObserver(std::function<Task<Done>(const ScanStep&)> observer)
{
    m_scan.cancel();
    m_observer = std::move(observer);
}

void KeyCatalog::rescan(Origin origin)
{
    m_nextScan.stop();
    m_scanIsDue = false;
    m_counter.readSoon();
    m_isRepeat = origin == Origin::Background;
    m_scanTime.start();
    m_scan.start(
        scan(), [this](const Result<Done>& outcome) { finishScan(outcome); }, origin);
}

void KeyCatalog::add(const QByteArray& key)
{
    const bool isNew = !m_entries.contains(key);
    m_entries[key].seenInScan = m_scanNumber + 1;
    if (isNew) {
        emit keysChanged();
    }
}

void KeyCatalog::setVisibleKeys(const QList<QByteArray>& keys)
{
    if (std::exchange(m_visibleKeys, keys) != keys) {
        m_counter.readSoon();
    }
}

void KeyCatalog::setPaused(bool paused)
{
    if (std::exchange(m_isPaused, paused) != paused) {
        m_counter.setPaused(paused);
        scanIfDue();
    }
}

void KeyCatalog::scanIfDue()
{
    if (m_scanIsDue && !m_isPaused) {
        rescan(Origin::Background);
    }
}

Task<Done> KeyCatalog::scan()
{
    ++m_scanNumber;
    KeyScan walk(m_session);
    while (!walk.isFinished()) {
        const ScanStep step = co_await walk.stepAllTypes();
        for (const FoundKey& key : step.sortedSets) {
            if (isFull() && !m_entries.contains(key.key)) {
                continue;
            }
            if (!m_entries.contains(key.key) || (key.isQueue && !m_entries[key.key].isQueue)) {
                emitKeysChangedSoon();
            }
            CatalogEntry& entry = m_entries[key.key];
            entry.seenInScan = m_scanNumber;
            entry.isQueue = entry.isQueue || key.isQueue;
        }
        if (m_observer) {
            co_await m_observer(step);
        }
    }
    co_return Done{};
}

Task<Done> KeyCatalog::count()
{
    const QList<QByteArray> keys = m_visibleKeys;
    const QList<Result<qint64>> counts = co_await countMembers(m_session, keys);
    bool hasChanged = false;
    for (qsizetype index = 0; index < keys.size(); ++index) {
        if (const auto entry = m_entries.find(keys[index]); entry != m_entries.end()) {
            const std::optional<qint64> before = std::exchange(entry->members, valueOf(counts[index]));
            const bool wasDenied =
                std::exchange(entry->isDenied, !counts[index] && counts[index].error().isDenied());
            hasChanged = hasChanged || entry->members != before || entry->isDenied != wasDenied;
        }
    }
    if (hasChanged) {
        emit countsChanged();
    }
    co_return Done{};
}

void KeyCatalog::finishScan(const Result<Done>& outcome)
{
    const bool hadProblem = m_problem.has_value();
    m_problem = outcome ? std::nullopt : std::optional(outcome.error());
    const qsizetype removed =
        !outcome ? 0 : m_entries.removeIf([this](QMap<QByteArray, CatalogEntry>::iterator entry) {
            return entry->seenInScan < m_scanNumber;
        });
    if (!m_problem || !m_problem->isDenied()) {
        m_nextScan.start(std::clamp(std::chrono::milliseconds(m_scanTime.elapsed() * pauseFactor),
                                    minScanPause, maxScanPause));
    }
    if (std::exchange(m_loading, false) || removed > 0 || m_signalTimer.isActive() || hadProblem ||
        m_problem) {
        m_signalTimer.stop();
        emit keysChanged();
    }
}

void KeyCatalog::emitKeysChangedSoon()
{
    if (!m_signalTimer.isActive()) {
        // Listeners rebuild their whole tree, so the signal is sent less often as it grows.
        m_signalTimer.start(150 + static_cast<int>(m_entries.size() / 50));
    }
}

} // namespace scoreline::inline keys
