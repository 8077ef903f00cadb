#pragma once

#include "ui/views/migration/migration_step.h"

namespace scoreline::views {

/// Compares the two keys in full.
class CompareStep : public MigrationStep {
    Q_OBJECT

public:
    explicit CompareStep(MigrationController& migrationController);

    [[nodiscard]] std::optional<Instant> doneAt() const override;
    [[nodiscard]] StepMessage message() const override;
    [[nodiscard]] Details details() const override;
    [[nodiscard]] QStringList commandArguments() const override;
    void restart() override;
    void forgetReads() override;
    void showState() override;

private:
    void compare();

    ListTable* m_table;
    QPushButton* m_compare;
    std::optional<indexes::Comparison> m_comparison;
};

} // namespace scoreline::views
