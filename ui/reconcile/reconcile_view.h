#pragma once

#include "models/reconcile/repair.h"
#include "ui/timeline/density_lane.h"
#include "ui/view/key_view.h"

class QCheckBox;

namespace scoreline {

class ListTable;
class ProgressRow;
class RecordsForm;
class TimelineCanvas;

/// The Reconcile tab: finds where an index and its records differ, draws that, and repairs the index.
class ReconcileView : public KeyView {
    Q_OBJECT

public:
    explicit ReconcileView(const ViewContext& context);

    [[nodiscard]] bool isSettled() const override;
    [[nodiscard]] QString unfinishedWork() const override;
    void stopWork() override;

protected:
    void keyOpened() override;
    void factsUpdated(const KeyFacts& before) override;
    void resizeEvent(QResizeEvent* event) override;

private:
    void connectPicture();
    void check();
    void setSurvey(const std::optional<IndexSurvey>& survey);
    void invite();
    [[nodiscard]] std::optional<RepairPlan> plan() const;
    void showAnswer();
    void showLanes();
    void showRows();
    void showControls();
    void pick(const std::optional<QByteArray>& member);
    void askToRepair();
    void repair(const RepairPlan& confirmed, Force force);
    void showReport(const IndexRecords& records, const Result<RepairReport>& report);
    void undo(qint64 id, ScoreCodec codec);

    DensityLane m_members;
    /// In the order of repairableKinds().
    std::array<DensityLane, 3> m_lanes;
    QList<QCheckBox*> m_ticks;
    RecordsForm* m_form;
    TimelineCanvas* m_canvas;
    ListTable* m_table;
    QPushButton* m_check;
    QPushButton* m_repair;
    ProgressRow* m_progress;
    std::optional<IndexSurvey> m_survey;
    Instant m_surveyedAt;
    std::optional<ScoreRange> m_selection;
    /// The key that is being repaired, which need not be the open one.
    QString m_repairedName;
    Poller m_picture;
    TaskSlot m_checking;
    TaskSlot m_repairing;
    TaskSlot m_readingRecord;
    TaskSlot m_planningUndo;
};

} // namespace scoreline
