#pragma once

#include "ui/views/migration/migration_step.h"

namespace scoreline::views {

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
    std::optional<indexes::Comparison> m_comparison;
};

} // namespace scoreline::views
