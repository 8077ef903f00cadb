#pragma once

#include "models/indexes/reconcile/repair.h"
#include "ui/kit/view/key_view.h"

class QCheckBox;

namespace scoreline::inline kit {
class ProgressRow;
} // namespace scoreline::inline kit

namespace scoreline::views {

/// The Repair button, with a checkbox for each kind of difference. It confirms, repairs, and offers Undo.
class RepairBar : public QWidget {
    Q_OBJECT

public:
    /// Results go to `notice`. A repair continues if another key is opened.
    RepairBar(const ViewContext& context, Banner& notice, ProgressRow& progress);

    void offer(const std::optional<indexes::IndexSurvey>& survey);

    /// The plan for the checked kinds. nullopt without a complete check.
    [[nodiscard]] std::optional<indexes::RepairPlan> plan() const;
    [[nodiscard]] bool isRunning() const { return m_repairing.isBusy(); }
    /// "The repair of shop:orders is at 500 of 3,000." Empty unless one runs.
    [[nodiscard]] QString stateText() const;

signals:
    void planChanged();
    void started();
    void failed(const scoreline::Error& error);
    /// A repair, or its undoing, has ended.
    void ended(const QByteArray& index, bool isComplete);

private:
    void showPlan();
    void askToRepair();
    void repair(indexes::RepairPlan confirmed);
    void showReport(const indexes::IndexRecords& records, const indexes::RepairReport& report);
    void undo(qint64 id, const KeyFacts& index);

    ViewContext m_context;
    Banner& m_notice;
    ProgressRow& m_progress;
    QPushButton* m_repair;
    /// In the order of repairableKinds().
    QList<QCheckBox*> m_checkBoxes;
    std::optional<indexes::IndexSurvey> m_survey;
    QString m_repairedName;
    TaskSlot m_repairing;
    TaskSlot m_planningUndo;
};

} // namespace scoreline::views
