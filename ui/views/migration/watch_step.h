#pragma once

#include "ui/views/migration/migration_step.h"

class QCheckBox;
class QComboBox;

namespace scoreline::views {

/// Watches for drift between the keys while the application writes to both. On the practice server it also
/// controls the shop, which acts as that application.
class WatchStep : public MigrationStep {
    Q_OBJECT

public:
    explicit WatchStep(MigrationController& migrationController);

    [[nodiscard]] std::optional<Instant> doneAt() const override;
    [[nodiscard]] StepMessage message() const override;
    [[nodiscard]] Details details() const override;
    [[nodiscard]] QStringList commandArguments() const override;
    [[nodiscard]] bool isSettled() const override { return !m_watching.isBehind(); }
    void restart() override;
    void showState() override;

protected:
    void showEvent(QShowEvent* event) override;
    void hideEvent(QHideEvent* event) override;

private:
    struct DriftSample {
        Instant time;
        qint64 oldMembers = 0;
        qint64 newMembers = 0;
        qint64 same = 0;
        qint64 differences = 0;
    };

    void take(const Result<indexes::Comparison>& drift);
    /// The sample that the latest one is compared with.
    [[nodiscard]] const DriftSample& earlierSample() const;
    void configureShop();

    ListTable* m_table;
    QWidget* m_shopControls;
    QCheckBox* m_dualWrites;
    QComboBox* m_readShare;
    QLabel* m_reads;
    /// The latest first.
    QList<DriftSample> m_samples;
    std::optional<Error> m_problem;
    Poller m_watching;
};

} // namespace scoreline::views
