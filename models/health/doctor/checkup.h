#pragma once

#include "models/health/doctor/finding.h"
#include "models/history/sample_store.h"
#include "models/indexes/reconcile/reconciled.h"
#include "models/keys/catalog/key_catalog.h"

namespace scoreline::health {

/// Runs the GUI's checks: once the keys are known, again soon after, and then periodically.
class Checkup : public QObject {
    Q_OBJECT

public:
    static constexpr qint64 maxKeys = 2000;
    static constexpr std::chrono::minutes interval{5};

    Checkup(Session& session, KeyCatalog& catalog, history::SampleStore& store,
            indexes::Reconciliations& reconciliations);

    /// Scans for new keys first.
    void checkAgain();

    /// The last successful result, which a failed check does not clear.
    [[nodiscard]] const std::optional<Diagnosis>& diagnosis() const { return m_diagnosis; }
    [[nodiscard]] const QList<FindingGroup>& groups() const { return m_groups; }
    [[nodiscard]] const std::optional<Error>& problem() const { return m_problem; }
    [[nodiscard]] Instant checkedAt() const { return m_checkedAt; }
    [[nodiscard]] bool isChecking() const { return m_wanted || m_checking.isBusy(); }
    /// True if settings have changed since the last check, or its result is more than a few seconds old.
    [[nodiscard]] bool isStale() const;

signals:
    void changed();

private:
    void startIfWanted();
    Task<Diagnosis> check();
    void take(const Result<Diagnosis>& diagnosis);

    Session& m_session;
    KeyCatalog& m_catalog;
    history::SampleStore& m_store;
    indexes::Reconciliations& m_reconciliations;
    std::optional<Diagnosis> m_diagnosis;
    QList<FindingGroup> m_groups;
    std::optional<Error> m_problem;
    Instant m_checkedAt;
    /// A check that waits for the scan to end.
    std::optional<Origin> m_wanted = Origin::Routine;
    bool m_settingsChanged = false;
    QTimer m_next;
    TaskSlot m_checking;
};

} // namespace scoreline::health
