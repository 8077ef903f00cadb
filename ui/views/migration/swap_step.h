#pragma once

#include "ui/views/migration/migration_step.h"

namespace scoreline::views {

/// The cutover, or the rollback.
class SwapStep : public MigrationStep {
    Q_OBJECT

public:
    SwapStep(MigrationController& migrationController, indexes::SwapKind kind);

    [[nodiscard]] std::optional<Instant> doneAt() const override;
    [[nodiscard]] QString pendingLabel() const override;
    [[nodiscard]] StepMessage message() const override;
    [[nodiscard]] Details details() const override;
    [[nodiscard]] QStringList commandArguments() const override;
    void restart() override;
    void showState() override;

private:
    [[nodiscard]] bool isPossible() const;
    [[nodiscard]] StepMessage cutoverMessage() const;
    [[nodiscard]] StepMessage rollbackMessage() const;
    void setPlan(const std::optional<indexes::SwapPlan>& plan);
    void preview();
    void askToSwap();
    void swap(const indexes::SwapPlan& plan, Force force);

    bool m_cutsOver;
    ListTable* m_table;
    QPushButton* m_swap;
    QPushButton* m_preview;
    std::optional<indexes::SwapPlan> m_plan;
};

} // namespace scoreline::views
