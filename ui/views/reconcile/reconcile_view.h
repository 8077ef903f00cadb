#pragma once

#include "models/indexes/reconcile/survey.h"
#include "ui/kit/timeline/density_lane.h"
#include "ui/kit/view/key_view.h"

namespace scoreline::inline kit {
class ProgressRow;
class TimelineCanvas;
} // namespace scoreline::inline kit

namespace scoreline::views {

class ListTable;
class RecordsForm;
class RepairBar;

/// The Reconcile tab: finds where an index and its records differ, and draws that. Its RepairBar writes.
class ReconcileView : public KeyView {
    Q_OBJECT

public:
    explicit ReconcileView(const ViewContext& context);

    /// For a user who has asked elsewhere: checks all of the open key, once its records are known.
    void checkSoon();

    [[nodiscard]] bool isSettled() const override;
    [[nodiscard]] QString unfinishedWork() const override;
    void stopWork() override;

protected:
    void keyOpened() override;
    void factsUpdated(const KeyFacts& before) override;
    void resizeEvent(QResizeEvent* event) override;

private:
    /// The members alone show orphans and wrong scores. Finding unlisted records takes a scan of all keys.
    enum class Reach { Members, Everything };

    void connectPicture();
    void checkAll() { check(Reach::Everything); }
    void check(Reach reach);
    Task<indexes::IndexSurvey> startSurvey(const indexes::IndexRecords& records);
    void setSurvey(const std::optional<indexes::IndexSurvey>& survey);
    void takeSuggestion(bool sawEveryKey);
    void invite();
    void showAnswer();
    void showLanes();
    void showRows();
    void showControls();
    void pick(const std::optional<QByteArray>& member);
    void showAftermath(const QByteArray& index, bool isComplete);

    DensityLane m_members;
    /// In the order of repairableKinds().
    std::array<DensityLane, 3> m_lanes;
    RecordsForm* m_form;
    TimelineCanvas* m_canvas;
    ListTable* m_table;
    QPushButton* m_check;
    ProgressRow* m_progress;
    RepairBar* m_repair;
    std::optional<indexes::IndexSurvey> m_survey;
    Instant m_surveyedAt;
    std::optional<ScoreRange> m_selection;
    Reach m_reach = Reach::Everything;
    bool m_checkIsOwed = false;
    Poller m_picture;
    TaskSlot m_checking;
    TaskSlot m_readingRecord;
};

} // namespace scoreline::views
