#pragma once

#include "ui/migration/migration_step.h"

namespace scoreline {

/// Compares the two keys whole.
class CompareStep : public MigrationStep {
    Q_OBJECT

public:
    explicit CompareStep(MigrationDesk& migrationDesk);

    [[nodiscard]] std::optional<Instant> doneAt() const override;
    [[nodiscard]] StepAnswer answer() const override;
    [[nodiscard]] Details details() const override;
    [[nodiscard]] QStringList commandWords() const override;
    void restart() override;
    void showState() override;

private:
    void compare();

    ListTable* m_table;
    QPushButton* m_compare;
    std::optional<Comparison> m_comparison;
};

} // namespace scoreline
