#pragma once

#include "models/indexes/reconcile/survey.h"
#include "ui/kit/timeline/density_lane.h"
#include "ui/kit/timeline/timeline_canvas.h"
#include "ui/kit/view/key_view.h"
#include "ui/kit/widgets/list_table.h"

namespace scoreline::views {

class RecordsForm;
class RepairBar;

/// The Reconcile tab: finds and draws the differences between an index and its records. RepairBar fixes them.
class ReconcileView : public KeyView {
    Q_OBJECT

public:
    explicit ReconcileView(ViewContext& context);

    /// Starts a full check of the open key once its mapping is known.
    void start() override;
    void readAgain() override;

    [[nodiscard]] bool isSettled() const override;

protected:
    void keyOpened() override;
    void factsUpdated(const KeyFacts& before) override;
    void resizeEvent(QResizeEvent* event) override;

private:
    /// Scanning the members finds orphans and wrong scores. Finding missing members takes a scan of all keys.
    enum class CheckDepth { Members, Everything };

    void connectTimeline();
    [[nodiscard]] bool isRepairing() const { return runner().isRunning() && !runner().isReading(); }
    void checkAll() { check(CheckDepth::Everything); }
    void check(CheckDepth depth);
    Task<indexes::IndexSurvey> startSurvey(const indexes::IndexRecords& records,
                                           const ProgressControl& control);
    void setSurvey(const std::optional<indexes::IndexSurvey>& survey);
    void takeSuggestion(bool sawEveryKey);
    void promptForCheck();
    void showAnswer();
    void showLanes();
    void showRows();
    void showControls();
    void pick(const std::optional<QByteArray>& member);
    void refreshAfterWrite(const QByteArray& index, bool isComplete);

    DensityLane m_members;
    /// In the order of repairableKinds().
    std::array<DensityLane, 3> m_lanes;
    RecordsForm* m_form;
    TimelineCanvas* m_canvas;
    ListTable* m_table;
    QPushButton* m_check;
    RepairBar* m_repair;
    std::optional<indexes::IndexSurvey> m_survey;
    Instant m_surveyedAt;
    std::optional<ScoreRange> m_selection;
    CheckDepth m_depth = CheckDepth::Everything;
    bool m_isCheckRequested = false;
    /// Something has written while the view was hidden.
    bool m_isOutdated = false;
    Poller m_densityPoller;
    TaskSlot m_readingRecord;
};

} // namespace scoreline::views
