#pragma once

#include "models/queues/jobs/flow_meter.h"
#include "ui/views/job_list/job_inspector.h"
#include "ui/views/jobs/held_claims.h"
#include "ui/views/jobs/job_changer.h"
#include "ui/views/jobs/jobs_view_base.h"
#include "ui/views/jobs/practice_worker_controls.h"

namespace scoreline::views {

class JobLanesPanel;

/// The Jobs tab: what is overdue, why a job has not run, and all the actions on jobs.
class JobsView : public JobsViewBase {
    Q_OBJECT

public:
    explicit JobsView(ViewContext& context);

    void choose(const QByteArray& queue, const std::optional<QByteArray>& id) override;

    void reveal(const health::Finding& finding) override;
    void showJob(const QByteArray& id) override { choose(facts().key, id); }
    [[nodiscard]] bool isSettled() const override;

    [[nodiscard]] QString unfinishedWork() const override;
    void stopWork() override;
    [[nodiscard]] QString cleanupOffer() const override;

protected:
    Task<Done> cleanUp() override;
    void queueOpened() override;
    void factsUpdated(const KeyFacts& before) override;
    void hideEvent(QHideEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;

private:
    QWidget* makeTools();
    void showTools();
    void editSettings();
    void select(const std::optional<QByteArray>& id);
    void showAnswer(const queues::QueueStatus& status, const QList<queues::Job>& leases);
    void addButtons(Details& details, const queues::Job& job);
    [[nodiscard]] Details detailsOf(const JobSelection& selection);
    void addFindingsTo(Details& details);
    [[nodiscard]] Details queueDetails();

    JobLanesPanel* m_panel;
    QPushButton* m_complete;
    QPushButton* m_recover;
    QLineEdit* m_lease;
    HeldClaims m_claims;
    JobChanger m_changer;
    PracticeWorkerControls m_workers;
    QWidget* m_tools;
    queues::FlowMeter m_flow;
    /// From the last read.
    health::Subject m_queue;
    TaskSlot m_readingSettings;
    JobInspector m_inspector;
};

} // namespace scoreline::views
