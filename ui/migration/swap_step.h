#pragma once

#include "ui/migration/migration_step.h"

namespace scoreline {

/// The cutover, or the rollback.
class SwapStep : public MigrationStep {
    Q_OBJECT

public:
    SwapStep(MigrationDesk& migrationDesk, SwapKind kind);

    [[nodiscard]] std::optional<Instant> doneAt() const override;
    [[nodiscard]] QString openState() const override;
    [[nodiscard]] StepAnswer answer() const override;
    [[nodiscard]] Details details() const override;
    [[nodiscard]] QStringList commandWords() const override;
    void restart() override;
    void showState() override;

private:
    [[nodiscard]] bool isPossible() const;
    [[nodiscard]] StepAnswer cutoverAnswer() const;
    [[nodiscard]] StepAnswer rollbackAnswer() const;
    void setPlan(const std::optional<SwapPlan>& plan);
    void preview();
    void askToSwap();
    void swap(const SwapPlan& plan, Force force);

    bool m_cutsOver;
    ListTable* m_table;
    QPushButton* m_swap;
    QPushButton* m_preview;
    std::optional<SwapPlan> m_plan;
};

} // namespace scoreline
