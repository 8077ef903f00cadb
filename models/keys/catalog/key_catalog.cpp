#include "models/keys/catalog/key_catalog.h"

namespace scoreline::inline keys {

using namespace std::chrono_literals;

namespace {
constexpr std::chrono::milliseconds shortestRest = 3s;
/// A large keyspace is scanned for a small share of the time.
constexpr int restPerScan = 30;
} // namespace

KeyCatalog::KeyCatalog(Session& session)
    : m_session(session), m_counter(
                              1s, [this] { return count(); }, [](const Result<Done>&) {})
{
    m_nextScan.setSingleShot(true);
    m_nextScan.callOnTimeout(this, [this] {
        m_scanIsOwed = true;
        scanIfOwed();
    });
    m_announcement.setSingleShot(true);
    m_announcement.callOnTimeout(this, &KeyCatalog::keysChanged);
    connect(&session.client, &Client::stateChanged, this, [this] {
        if (m_session.client.state() == Client::State::Connected && m_problem) {
            m_nextScan.start(0);
        }
    });
    // A key is listed with its role.
    connect(&session.patterns, &PatternBook::changed, this, &KeyCatalog::countsChanged);
    m_counter.setActive(true);
}

void KeyCatalog::rescan(Origin origin)
{
    m_nextScan.stop();
    m_scanIsOwed = false;
    m_counter.hurry();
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

void KeyCatalog::setKeysInSight(const QList<QByteArray>& keys)
{
    if (std::exchange(m_inSight, keys) != keys) {
        m_counter.hurry();
    }
}

void KeyCatalog::setPaused(bool paused)
{
    if (std::exchange(m_isPaused, paused) != paused) {
        m_counter.setPaused(paused);
        scanIfOwed();
    }
}

void KeyCatalog::scanIfOwed()
{
    if (m_scanIsOwed && !m_isPaused) {
        rescan(Origin::Routine);
    }
}

Task<Done> KeyCatalog::scan()
{
    ++m_scanNumber;
    KeyScan walk(m_session);
    qsizetype seen = 0;
    while (!walk.isFinished() && seen < mostKeys) {
        const QList<FoundKey> found = co_await walk.step();
        for (const FoundKey& key : found) {
            if (!m_entries.contains(key.key) || (key.isQueue && !m_entries[key.key].isQueue)) {
                announceSoon();
            }
            CatalogEntry& entry = m_entries[key.key];
            const bool isFirstSight = std::exchange(entry.seenInScan, m_scanNumber) != m_scanNumber;
            entry.isQueue = entry.isQueue || key.isQueue;
            seen += isFirstSight ? 1 : 0;
        }
    }
    co_return Done{};
}

Task<Done> KeyCatalog::count()
{
    QList<QByteArray> keys = m_inSight;
    keys.removeIf([this](const QByteArray& key) { return m_entries.value(key).isForbidden; });
    const QList<Result<qint64>> counts = co_await countMembers(m_session, keys);
    bool hasNews = false;
    for (qsizetype index = 0; index < keys.size(); ++index) {
        if (const auto entry = m_entries.find(keys[index]); entry != m_entries.end()) {
            const std::optional<qint64> before = std::exchange(entry->members, valueOf(counts[index]));
            entry->isForbidden = !counts[index] && counts[index].error().isForbidden();
            hasNews = hasNews || entry->members != before || entry->isForbidden;
        }
    }
    if (hasNews) {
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
    if (!m_problem || !m_problem->isForbidden()) {
        m_nextScan.start(
            std::max(shortestRest, std::chrono::milliseconds(m_scanTime.elapsed() * restPerScan)));
    }
    if (std::exchange(m_loading, false) || removed > 0 || m_announcement.isActive() || hadProblem ||
        m_problem) {
        m_announcement.stop();
        emit keysChanged();
    }
}

void KeyCatalog::announceSoon()
{
    if (!m_announcement.isActive()) {
        // Listeners rebuild their whole tree, so they hear less often as it grows.
        m_announcement.start(150 + static_cast<int>(m_entries.size() / 50));
    }
}

} // namespace scoreline::inline keys
