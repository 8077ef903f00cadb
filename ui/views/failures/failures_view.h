#pragma once

#include "ui/kit/timeline/timeline_canvas.h"
#include "ui/views/failures/failure_lane.h"
#include "ui/views/failures/failure_text.h"
#include "ui/views/job_list/job_inspector.h"
#include "ui/views/job_list/match_list.h"
#include "ui/views/job_list/queue_view.h"

namespace scoreline::views {

/// The Failures tab: a queue's failed jobs by their error, when each error began, and the actions on them.
class FailuresView : public QueueView {
    Q_OBJECT

public:
    explicit FailuresView(ViewContext& context);

    [[nodiscard]] bool isSettled() const override;

protected:
    void resizeEvent(QResizeEvent* event) override;
    void queueOpened() override;
    void statusChanged() override;

private:
    /// What shows that the failed jobs have changed.
    using Fingerprint = QList<std::optional<qint64>>;

    struct Grouping {
        Grouping(Session& session, const std::shared_ptr<queues::JobSource>& source)
            : search(session, {source}, {.onlyFailures = true}, queues::MatchDetail::Error)
        {
        }

        queues::JobSearch search;
        queues::ErrorGroups groups;
    };

    void regroup(Origin origin);
    void goOn(Origin origin);
    Task<Done> group(ProgressControl control);
    void showGroups();
    void showGroupPage();
    void showAnswer();
    void fitTimeline();
    void chooseGroup(const std::optional<QByteArray>& errorKey);
    void listJobs();
    [[nodiscard]] MatchList::Query queryFor(const std::optional<QByteArray>& errorKey) const;
    [[nodiscard]] const queues::ErrorGroup* groupWith(const std::optional<QByteArray>& errorKey) const;
    [[nodiscard]] FailureSummary summary() const;
    [[nodiscard]] Details overviewDetails();
    [[nodiscard]] std::optional<Fingerprint> fingerprint() const;

    FailureLane m_lane;
    TimelineCanvas* m_canvas;
    RowTable* m_table;
    QLineEdit* m_find;
    QPushButton* m_allErrors;
    MatchList* m_matches;
    JobInspector m_inspector;
    /// The one that is shown, and the one that is being read. They differ while a refresh runs.
    std::shared_ptr<Grouping> m_shown;
    std::shared_ptr<Grouping> m_reading;
    std::optional<QByteArray> m_chosenKey;
    std::optional<ScoreRange> m_range;
    std::optional<Fingerprint> m_groupedAt;
    QDeadlineTimer m_nextRefresh;
    OperationRunner m_grouping;
};

} // namespace scoreline::views
