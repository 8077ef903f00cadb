#pragma once

#include "ui/kit/timeline/timeline_canvas.h"
#include "ui/views/job_list/job_inspector.h"
#include "ui/views/job_list/match_list.h"

namespace scoreline::views {

/// Searches the jobs of every queue on the overview.
class JobSearchView : public View {
    Q_OBJECT

public:
    explicit JobSearchView(ViewContext& context);

    void readAgain() override;
    void search(const QString& text) override;
    [[nodiscard]] bool isSettled() const override;

protected:
    void showEvent(QShowEvent* event) override;
    void hideEvent(QHideEvent* event) override;

private:
    void showMatches();
    void showDensity();

    JobActions m_actions;
    DensityLane m_lane;
    TimelineCanvas* m_canvas;
    QLineEdit* m_find;
    MatchList* m_matches;
    JobInspector m_inspector;
    QString m_text;
    /// The search starts once the overview has its first list of queues.
    bool m_awaitsQueues = false;
    bool m_isNarrowed = false;
};

} // namespace scoreline::views
