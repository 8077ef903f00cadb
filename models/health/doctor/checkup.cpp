#include "models/health/doctor/checkup.h"

#include "models/health/capacity/plan_store.h"
#include "models/health/doctor/doctor.h"

namespace scoreline::health {

using namespace history;
using namespace indexes;

namespace {

constexpr std::chrono::seconds earlyInterval = 30s;
constexpr std::chrono::milliseconds scanPollInterval = 50ms;
constexpr std::chrono::seconds freshFor = 10s;

} // namespace

Checkup::Checkup(Session& session, KeyCatalog& catalog, SampleStore& store, Reconciliations& reconciliations)
    : m_session(session), m_catalog(catalog), m_store(store), m_reconciliations(reconciliations)
{
    m_next.setSingleShot(true);
    m_next.callOnTimeout(this, [this] {
        // Neither the keys nor the findings count is on screen.
        if (!m_wanted && m_catalog.isPaused()) {
            m_next.start(earlyInterval);
            return;
        }
        m_wanted = m_wanted.value_or(Origin::Routine);
        startIfWanted();
    });
    m_next.start(scanPollInterval);
    connect(&session.patterns, &PatternStore::changed, this, [this] { m_settingsChanged = true; });
    connect(&reconciliations, &Reconciliations::changed, this, [this] {
        m_settingsChanged = true;
        m_wanted = m_wanted.value_or(Origin::Routine);
        m_checking.cancel();
        m_next.start(scanPollInterval);
    });
    connect(&session.clock, &Clock::changed, this, [this] { m_settingsChanged = true; });
}

void Checkup::checkAgain()
{
    m_checking.cancel();
    m_wanted = Origin::User;
    if (!m_catalog.isScanning()) {
        m_catalog.rescan();
    }
    m_next.start(scanPollInterval);
    emit changed();
}

bool Checkup::isStale() const
{
    return m_settingsChanged || m_problem || m_session.clock.runningTime() - m_checkedAt > freshFor;
}

void Checkup::startIfWanted()
{
    if (m_catalog.isScanning() && !m_session.client.failure()) {
        m_next.start(scanPollInterval);
        return;
    }
    const Origin origin = std::exchange(m_wanted, std::nullopt).value_or(Origin::Routine);
    m_settingsChanged = false;
    m_checking.start(
        check(), [this](const Result<Diagnosis>& diagnosis) { take(diagnosis); }, origin);
}

Task<Diagnosis> Checkup::check()
{
    const Result<QList<GlobPlan>> plans = co_await attempt(PlanStore::readSaved());
    const LocalData known{&m_store, plans.value_or(QList<GlobPlan>()), &m_reconciliations};
    Diagnosis diagnosis = co_await diagnose(m_session, m_catalog.entries().keys(), maxKeys, known);
    noteUnlistedNodes(m_session, diagnosis);
    if (!plans) {
        diagnosis.add("over-plan", m_session.client.policy().scopeText().toUtf8(), fail(plans.error()));
    }
    co_return diagnosis;
}

void Checkup::take(const Result<Diagnosis>& diagnosis)
{
    m_next.start(m_diagnosis && diagnosis ? std::chrono::seconds(interval) : earlyInterval);
    m_problem = diagnosis ? std::nullopt : std::optional(diagnosis.error());
    if (diagnosis) {
        m_diagnosis = *diagnosis;
        if (const std::optional<Error>& unlisted = m_catalog.problem()) {
            m_diagnosis->add(everyCheck, m_session.client.policy().scopeText().toUtf8(), fail(*unlisted));
        }
        m_groups = m_diagnosis->groups();
        m_checkedAt = m_session.clock.runningTime();
    }
    emit changed();
}

} // namespace scoreline::health
