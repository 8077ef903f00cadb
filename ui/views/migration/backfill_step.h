#pragma once

#include "models/indexes/migration/backfill.h"
#include "ui/views/edits/change_previewer.h"
#include "ui/views/migration/migration_step.h"

class QComboBox;

namespace scoreline::views {

class RecordsForm;

/// Fills the new key from the records.
class BackfillStep : public MigrationStep {
    Q_OBJECT

public:
    explicit BackfillStep(MigrationController& migrationController);

    [[nodiscard]] std::optional<Instant> doneAt() const override;
    [[nodiscard]] QString pendingLabel() const override;
    [[nodiscard]] StepMessage message() const override;
    [[nodiscard]] Details details() const override;
    [[nodiscard]] QStringList commandArguments() const override;
    [[nodiscard]] bool isSettled() const override;
    void restart() override;
    void showState() override;

    struct Preview {
        indexes::BackfillPlan plan;
        indexes::BackfillReport counts;
    };

private:
    /// The records, with the new key as their index.
    [[nodiscard]] Result<indexes::IndexRecords> records() const;
    void setPreview(const std::optional<Preview>& preview);
    void preview();
    void askToBackfill();
    void backfill(const indexes::BackfillPlan& plan);

    RecordsForm* m_form;
    QComboBox* m_unit;
    ListTable* m_table;
    QPushButton* m_backfill;
    std::optional<Preview> m_preview;
    ChangePreviewer m_changes{controller().view()};
};

} // namespace scoreline::views
