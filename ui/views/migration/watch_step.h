#pragma once

#include "ui/views/migration/migration_step.h"

class QCheckBox;
class QComboBox;

namespace scoreline::views {

/// Watches the keys drift, or not, while the application writes to both. On the practice server it also
/// steers the shop, which is that application.
class WatchStep : public MigrationStep {
    Q_OBJECT

public:
    explicit WatchStep(MigrationDesk& migrationDesk);

    [[nodiscard]] std::optional<Instant> doneAt() const override;
    [[nodiscard]] StepAnswer answer() const override;
    [[nodiscard]] Details details() const override;
    [[nodiscard]] QStringList commandWords() const override;
    [[nodiscard]] bool isSettled() const override { return !m_watching.isBehind(); }
    void restart() override;
    void showState() override;

protected:
    void showEvent(QShowEvent* event) override;
    void hideEvent(QHideEvent* event) override;

private:
    struct Look {
        Instant time;
        qint64 oldMembers = 0;
        qint64 newMembers = 0;
        qint64 same = 0;
        qint64 differences = 0;
    };

    void take(const Result<indexes::Comparison>& drift);
    /// The look that the latest is held against.
    [[nodiscard]] const Look& earlierLook() const;
    void steerShop();

    ListTable* m_table;
    QWidget* m_shopControls;
    QCheckBox* m_dualWrites;
    QComboBox* m_readShare;
    QLabel* m_reads;
    /// The latest first.
    QList<Look> m_looks;
    std::optional<Error> m_problem;
    Poller m_watching;
};

} // namespace scoreline::views
