#pragma once

#include "models/indexes/retention/sweep_preview.h"
#include "ui/kit/timeline/density_lane.h"
#include "ui/kit/view/key_view.h"

namespace scoreline::inline kit {
class RowTable;
class TimelineCanvas;
} // namespace scoreline::inline kit

namespace scoreline::views {

class HistoryCharts;
class RetentionWork;
class SweepForm;
class WorkList;
struct WorkNews;

/// The Sweep tab: previews what has expired, and starts the sweeps and restores, which outlast the open key.
class SweepView : public KeyView {
    Q_OBJECT

public:
    explicit SweepView(const ViewContext& context);

    [[nodiscard]] bool isSettled() const override;
    [[nodiscard]] QString unfinishedWork() const override;
    void stopWork() override;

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
    void showNews(const WorkNews& news);
    void showAftermath();
    void findOrphans();
    void checkRights();

    DensityLane m_lane;
    SweepForm* m_form;
    TimelineCanvas* m_canvas;
    RowTable* m_table;
    QPushButton* m_sweep;
    QPushButton* m_previewAgain;
    WorkList* m_works;
    QLabel* m_note;
    HistoryCharts* m_charts;
    std::optional<indexes::SweepPlan> m_plan;
    /// The clock changed while the view was hidden, or the last preview met no connection.
    bool m_previewIsOwed = false;
    Poller m_picture;
    TaskSlot m_previewing;
    TaskSlot m_checkingRights;
};

} // namespace scoreline::views
