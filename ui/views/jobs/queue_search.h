#pragma once

#include "ui/kit/timeline/timeline_canvas.h"
#include "ui/views/job_list/match_list.h"
#include "ui/views/job_list/queue_view.h"

namespace scoreline::views {

/// The search of the Jobs tab: its field, the list of its matches, and their lane. It is hidden until there
/// is a search.
class QueueSearch : public QWidget {
    Q_OBJECT

public:
    QueueSearch(QueueView& view, TimelineCanvas& canvas);

    void reset(const std::shared_ptr<queues::JobSource>& source);
    void narrowTo(std::optional<ScoreRange> times) { m_matches->narrowTo(times); }
    void chooseMark(const Member& mark) { m_matches->chooseMark(mark); }

    /// Put it in a layout.
    [[nodiscard]] QLineEdit& field() const { return *m_field; }
    [[nodiscard]] Lane& lane() { return m_lane; }
    [[nodiscard]] bool isSearching() const { return m_matches->result() != nullptr; }
    [[nodiscard]] bool isSettled() const { return m_matches->isSettled() && !m_lookingUp.isBusy(); }

signals:
    void searchingChanged(bool isSearching);
    void jobChosen(const std::optional<QByteArray>& id);

private:
    void search();
    void end();
    void showMatches();
    void showDensity();

    TimelineCanvas& m_canvas;
    std::shared_ptr<queues::JobSource> m_source;
    QLineEdit* m_field;
    QPushButton* m_end;
    MatchList* m_matches;
    DensityLane m_lane;
    /// The text, as a job's id, until a job has been chosen for this search.
    std::optional<QByteArray> m_typedId;
    bool m_isTimelineFitted = false;
    TaskSlot m_lookingUp;
};

} // namespace scoreline::views
