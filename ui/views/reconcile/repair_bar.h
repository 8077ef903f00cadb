#pragma once

#include "models/indexes/reconcile/repair.h"
#include "ui/views/edits/change_previewer.h"

class QCheckBox;

namespace scoreline::views {

/// The Repair button, with a checkbox for each kind of difference. It confirms, repairs, and offers Undo.
class RepairBar : public QWidget {
    Q_OBJECT

public:
    /// A repair continues if another key is opened.
    explicit RepairBar(KeyView& view);

    void offer(const std::optional<indexes::IndexSurvey>& survey);

    /// The plan for the checked kinds. nullopt without a complete check.
    [[nodiscard]] std::optional<indexes::RepairPlan> plan() const;

signals:
    void planChanged();
    /// A repair, or its undoing, has ended.
    void ended(const QByteArray& index, bool isComplete);

private:
    void showPlan();
    void askToRepair();
    void repair(indexes::RepairPlan confirmed);
    void showReport(const indexes::IndexRecords& records, const indexes::RepairReport& report);

    KeyView& m_view;
    ChangePreviewer m_changes;
    QPushButton* m_repair;
    /// In the order of repairableKinds().
    QList<QCheckBox*> m_checkBoxes;
    std::optional<indexes::IndexSurvey> m_survey;
};

} // namespace scoreline::views
