#pragma once

#include "models/indexes/migration/combine.h"
#include "ui/views/migration/migration_step.h"

class QComboBox;

namespace scoreline::views {

/// Fills the new key with a new ranking, made from the old key and others.
class CombineStep : public MigrationStep {
    Q_OBJECT

public:
    explicit CombineStep(MigrationController& migrationController);

    [[nodiscard]] std::optional<Instant> doneAt() const override;
    [[nodiscard]] StepMessage message() const override;
    [[nodiscard]] Details details() const override;
    [[nodiscard]] QStringList commandArguments() const override;
    void restart() override;
    void showState() override;

private:
    [[nodiscard]] Result<indexes::CombineRequest> request() const;
    void setPlan(const std::optional<indexes::CombinePlan>& plan);
    void preview();
    void askToCombine();
    void combine(const indexes::CombinePlan& plan, Force force);

    QComboBox* m_combination;
    QComboBox* m_aggregate;
    QLineEdit* m_others;
    QLineEdit* m_weights;
    ListTable* m_table;
    QPushButton* m_combine;
    std::optional<indexes::CombinePlan> m_plan;
};

} // namespace scoreline::views
