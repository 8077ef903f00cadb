#pragma once

#include "models/retention/sweep.h"
#include "ui/timeline/density_lane.h"
#include "ui/view/key_view.h"

class QProgressBar;

namespace scoreline {

class HistoryCharts;
class RowTable;
class SweepForm;
class TimelineCanvas;

/// The Sweep tab: previews what has expired, then removes it in batches that can be stopped.
class SweepView : public KeyView {
    Q_OBJECT

public:
    explicit SweepView(const ViewContext& context);

    [[nodiscard]] bool isSettled() const override { return KeyView::isSettled() && !m_previewing.isBusy(); }

    [[nodiscard]] QString unfinishedWork() const override;

    void stopWork() override { m_stopSource.request_stop(); }

protected:
    void keyOpened() override;
    void factsUpdated(const KeyFacts& before) override;
    void resizeEvent(QResizeEvent* event) override;

private:
    void preview();
    void dropPlan();
    void showPlan(const Result<SweepPlan>& plan);
    void showRows();
    void showControls();
    void askToSweep();
    void sweep(const SweepPlan& plan, Force force);
    void showReport(const Result<SweepReport>& report);

    DensityLane m_lane;
    SweepForm* m_form;
    TimelineCanvas* m_canvas;
    RowTable* m_table;
    QPushButton* m_sweep;
    QPushButton* m_previewAgain;
    QPushButton* m_stop;
    QProgressBar* m_progress;
    QLabel* m_note;
    HistoryCharts* m_charts;
    std::optional<SweepPlan> m_plan;
    /// The clock changed while the view was hidden, or the last preview met no connection.
    bool m_previewIsOwed = false;
    /// The key that is being swept, which need not be the open one.
    QString m_sweptName;
    std::stop_source m_stopSource;
    Poller m_picture;
    TaskSlot m_previewing;
    TaskSlot m_sweeping;
};

} // namespace scoreline
