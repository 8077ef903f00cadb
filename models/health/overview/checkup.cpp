#include "models/health/overview/checkup.h"

#include "models/health/capacity/plan_store.h"

namespace scoreline::health {

using namespace history;
using namespace indexes;

namespace {

constexpr std::chrono::milliseconds minCheckInterval = 10s;
constexpr std::chrono::milliseconds maxCheckInterval = 5min;
constexpr std::chrono::milliseconds checkIntervalPerKey = 150ms;
constexpr std::chrono::milliseconds scanPollInterval = 50ms;
constexpr std::chrono::seconds freshFor = 10s;
constexpr std::chrono::seconds queuesTrustedFor = 60s;
/// With fewer keys than this, a check is cheap enough to follow any change in their number.
constexpr qint64 fewKeys = 100;

} // namespace

Checkup::Checkup(queues::QueueReader& reader, KeyCatalog& catalog, SampleStore& store,
                 Reconciliations& reconciliations)
    : m_reader(reader), m_session(reader.session()), m_catalog(catalog), m_store(store),
      m_reconciliations(reconciliations)
{
    m_next.setSingleShot(true);
    m_next.callOnTimeout(this, [this] {
        // Nothing that it finds would be seen.
        if (!m_wanted && m_catalog.isPaused()) {
            m_next.start(minCheckInterval);
        } else {
            startIfWanted();
        }
    });
    m_next.start(scanPollInterval);
    catalog.setScanObserver([this](const ScanStep& step) { return takeScanStep(step); });
    connect(&catalog, &KeyCatalog::keysChanged, this, [this] {
        if (m_wanted && !m_catalog.isScanning()) {
            m_next.start(0);
        }
    });
    connect(&m_session.patterns, &PatternStore::changed, this, &Checkup::wantCheck);
    connect(&reconciliations, &Reconciliations::changed, this, &Checkup::wantCheck);
    connect(&m_session.clock, &Clock::changed, this, [this] { m_settingsChanged = true; });
    // The scan reports whatever prevents this.
    m_readingRegistries.start(
        readRegistries(), [](const Result<Done>&) {}, Origin::Routine);
}

/// The queues that a library lists need not wait for the first scan.
Task<Done> Checkup::readRegistries()
{
    queues::QueueFinder finder(m_reader);
    finder.noteUsualRegistries();
    co_await finder.confirm();
    if (m_catalog.isLoading() && addQueues(finder.queues())) {
        emit queuesChanged();
    }
    co_return Done{};
}

bool Checkup::addQueues(const QList<QueueAddress>& found)
{
    const qsizetype known = m_queues.size();
    std::ranges::copy_if(found, std::back_inserter(m_queues),
                         [seen = QSet(m_queues.begin(), m_queues.end())](const QueueAddress& queue) {
                             return !seen.contains(queue);
                         });
    return m_queues.size() > known;
}

Checkup::~Checkup()
{
    m_catalog.setScanObserver({});
}

void Checkup::checkAgain()
{
    m_checking.cancel();
    m_wanted = Origin::User;
    m_queuesTrustedUntil = QDeadlineTimer();
    if (!m_catalog.isScanning()) {
        m_catalog.rescan();
    }
    m_next.start(scanPollInterval);
    emit changed();
}

std::chrono::milliseconds Checkup::interval() const
{
    const qint64 keys = m_diagnosis ? m_diagnosis->diagnosis.keysChecked : 0;
    return std::clamp<std::chrono::milliseconds>(keys * checkIntervalPerKey, minCheckInterval,
                                                 maxCheckInterval);
}

bool Checkup::isComplete() const
{
    return m_diagnosis && !m_catalog.problem() && !m_lacksQueues && !m_untested &&
           !m_sortedSets.lacksFamilies() && !m_limiterKeys.lacksFamilies() &&
           m_session.client.server().knowsAllPrimaries;
}

bool Checkup::isStale() const
{
    return m_settingsChanged || m_problem || m_session.clock.runningTime() - m_checkedAt > freshFor;
}

Task<Done> Checkup::takeScanStep(const ScanStep& step)
{
    if (step.isFirst) {
        const bool trusts = !m_queuesTrustedUntil.hasExpired();
        m_finder = std::make_unique<SubjectFinder>(m_reader, maxOverviewKeys, "*",
                                                   trusts ? QSet(m_queues.begin(), m_queues.end())
                                                          : QSet<QueueAddress>());
        if (!trusts) {
            m_queuesTrustedUntil.setRemainingTime(queuesTrustedFor);
        }
    }
    co_await m_finder->take(step);
    const QList<QueueAddress>& found = m_finder->queues().queues();
    bool hasChanged = addQueues(found);
    if (step.isLast) {
        hasChanged = std::exchange(m_queues, found).size() != found.size() || hasChanged;
        m_lacksQueues = m_finder->queues().isTruncated();
        m_untested = m_finder->queues().untested();
        const qint64 before = m_sortedSets.keyCount() + m_limiterKeys.keyCount();
        m_sortedSets = m_finder->sortedSets();
        m_limiterKeys = m_finder->limiterKeys();
        m_finder.reset();
        const qint64 after = m_sortedSets.keyCount() + m_limiterKeys.keyCount();
        if (after < fewKeys && before != after && !m_checking.isBusy() && !m_wanted) {
            m_next.start(0);
        }
    }
    if (hasChanged) {
        emit queuesChanged();
    }
    co_return Done{};
}

void Checkup::wantCheck()
{
    m_settingsChanged = true;
    m_wanted = m_wanted.value_or(Origin::Routine);
    m_checking.cancel();
    m_next.start(scanPollInterval);
}

void Checkup::startIfWanted()
{
    if (m_catalog.isScanning() && !m_session.client.failure()) {
        m_next.start(scanPollInterval);
        return;
    }
    const Origin origin = std::exchange(m_wanted, std::nullopt).value_or(Origin::Background);
    m_isRepeat = origin == Origin::Background;
    m_settingsChanged = false;
    m_checking.start(
        check(), [this](const Result<KeyDiagnosis>& diagnosis) { take(diagnosis); }, origin);
}

Task<KeyDiagnosis> Checkup::check()
{
    KeyFamilies sortedSets = m_sortedSets;
    // Without SCAN, the catalog has the keys that were opened by name.
    if (m_catalog.problem()) {
        for (const QByteArray& key : m_catalog.entries().keys()) {
            sortedSets.add(key);
        }
    }
    const Result<QList<GlobPlan>> plans = co_await attempt(PlanStore::readSaved());
    const LocalData known{&m_store, plans.value_or(QList<GlobPlan>()), &m_reconciliations};
    KeyDiagnosis keys = co_await diagnoseKeys(m_session, sortedSets, m_limiterKeys, m_queues, known);
    noteUnlistedNodes(m_session, keys.diagnosis);
    if (m_untested) {
        keys.diagnosis.add(everyCheck, m_untested->key, fail(m_untested->reason));
    }
    if (!plans) {
        keys.diagnosis.add("over-plan", m_session.client.policy().scopeText().toUtf8(), fail(plans.error()));
    }
    m_databases = co_await attempt(readDatabaseSizes(m_session));
    // The first result should not wait for the guesses.
    if (m_diagnosis && !m_catalog.problem()) {
        QList<KeyGroup*> groups;
        for (KeyGroup& group : keys.groups) {
            groups.append(&group);
        }
        co_await guessRecordSizes(m_session, groups, m_guessedRecordSizes);
    }
    co_return keys;
}

void Checkup::take(const Result<KeyDiagnosis>& diagnosis)
{
    // The second check follows soon, because it adds the guesses that the first left out.
    m_next.start(diagnosis && m_diagnosis ? interval() : minCheckInterval);
    m_problem = diagnosis ? std::nullopt : std::optional(diagnosis.error());
    if (diagnosis) {
        m_diagnosis = *diagnosis;
        if (const std::optional<Error>& unlisted = m_catalog.problem()) {
            m_diagnosis->diagnosis.add(everyCheck, m_session.client.policy().scopeText().toUtf8(),
                                       fail(*unlisted));
        }
        m_checkedAt = m_session.clock.runningTime();
    }
    emit changed();
}

} // namespace scoreline::health
