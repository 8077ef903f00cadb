#pragma once

#include "models/health/overview/database_reading.h"
#include "models/health/overview/subject_finder.h"
#include "models/keys/catalog/key_catalog.h"

namespace scoreline::health {

/// Finds the window's subjects in the catalog's scans, and checks the sorted sets and the server: once the
/// keys are known, and then as often as is cheap.
class Checkup : public QObject {
    Q_OBJECT

public:
    Checkup(queues::QueueReader& reader, KeyCatalog& catalog, history::SampleStore& store,
            indexes::Reconciliations& reconciliations);
    Q_DISABLE_COPY_MOVE(Checkup)
    ~Checkup() override;

    /// Scans for new keys first.
    void checkAgain();

    /// The last successful result, which a failed check does not clear.
    [[nodiscard]] const std::optional<KeyDiagnosis>& diagnosis() const { return m_diagnosis; }
    /// The libraries' queues that the scans have found so far.
    [[nodiscard]] const QList<QueueAddress>& libraryQueues() const { return m_queues; }
    /// Fails if the user may not run INFO.
    [[nodiscard]] const Result<QList<DatabaseSize>>& databases() const { return m_databases; }
    [[nodiscard]] const std::optional<Error>& problem() const { return m_problem; }
    [[nodiscard]] const std::optional<queues::UntestedKey>& untested() const { return m_untested; }
    [[nodiscard]] Instant checkedAt() const { return m_checkedAt; }
    /// The pause until the next check.
    [[nodiscard]] std::chrono::milliseconds interval() const;
    /// False if some subjects may be missing.
    [[nodiscard]] bool isComplete() const;
    /// False for a check that only a timer asked for.
    [[nodiscard]] bool isChecking() const { return m_wanted || (m_checking.isBusy() && !m_isRepeat); }
    /// True if settings have changed since the last check, or its result is more than a few seconds old.
    [[nodiscard]] bool isStale() const;

signals:
    void changed();
    void queuesChanged();

private:
    Task<Done> takeScanStep(const ScanStep& step);
    Task<Done> readRegistries();
    /// Returns true if any is new.
    bool addQueues(const QList<QueueAddress>& found);
    void wantCheck();
    void startIfWanted();
    Task<KeyDiagnosis> check();
    void take(const Result<KeyDiagnosis>& diagnosis);

    queues::QueueReader& m_reader;
    Session& m_session;
    KeyCatalog& m_catalog;
    history::SampleStore& m_store;
    indexes::Reconciliations& m_reconciliations;

    std::unique_ptr<SubjectFinder> m_finder;
    /// From the last whole scan.
    KeyFamilies m_sortedSets{maxOverviewKeys};
    KeyFamilies m_limiterKeys{maxOverviewKeys};
    QList<QueueAddress> m_queues;
    bool m_lacksQueues = false;
    std::optional<queues::UntestedKey> m_untested;
    /// Until then, the queues that are known need no new test.
    QDeadlineTimer m_queuesTrustedUntil;

    std::optional<KeyDiagnosis> m_diagnosis;
    Result<QList<DatabaseSize>> m_databases;
    GuessedRecordSizes m_guessedRecordSizes;
    std::optional<Error> m_problem;
    Instant m_checkedAt;
    /// A check that waits for the scan to end.
    std::optional<Origin> m_wanted = Origin::Routine;
    bool m_isRepeat = false;
    bool m_settingsChanged = false;
    QTimer m_next;
    TaskSlot m_readingRegistries;
    TaskSlot m_checking;
};

} // namespace scoreline::health
