#pragma once

#include "models/indexes/retention/sweep_preview.h"
#include "ui/kit/timeline/density_lane.h"
#include "ui/kit/timeline/timeline_canvas.h"
#include "ui/kit/view/key_view.h"
#include "ui/kit/widgets/row_table.h"

namespace scoreline::views {

class HistoryCharts;
class RetentionWork;
class SweepForm;
class WorkList;
struct RunResult;

/// The Sweep tab: previews expired members, and starts sweeps and restores, which outlast the open key.
class SweepView : public KeyView {
    Q_OBJECT

public:
    explicit SweepView(ViewContext& context);

    [[nodiscard]] bool isSettled() const override;
    [[nodiscard]] QString unfinishedWork() const override;
    void stopWork() override;
    void readAgain() override;

protected:
    void keyOpened() override;
    void factsUpdated(const KeyFacts& before) override;
    void resizeEvent(QResizeEvent* event) override;

private:
    void preview();
    void offerSuggestion();
    void askForCutoff();
    void dropPlan();
    void showPreviewProblem(const Error& error);
    void showPlan(const Result<indexes::SweepPlan>& plan);
    void showAnswer();
    void showRows();
    void showControls();
    void askToSweep();
    void askToRestore(const QString& path);
    void adopt(RetentionWork* work);
    void showResult(const RunResult& result);

    void checkPermissions();

    DensityLane m_lane;
    SweepForm* m_form;
    TimelineCanvas* m_canvas;
    RowTable* m_table;
    QPushButton* m_sweep;
    QPushButton* m_previewAgain;
    WorkList* m_works;
    QHash<QByteArray, QString> m_unfinishedArchives;
    QLabel* m_note;
    HistoryCharts* m_charts;
    std::optional<indexes::SweepPlan> m_plan;
    /// The clock changed while the view was hidden, or the last preview could not connect.
    bool m_needsPreview = false;
    Poller m_densityPoller;
    TaskSlot m_previewing;
    TaskSlot m_checkingPermissions;
};

} // namespace scoreline::views
