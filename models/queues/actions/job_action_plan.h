#pragma once

#include "models/queues/actions/action_planner.h"
#include "models/queues/search/found_jobs.h"
#include "models/queues/search/job_search.h"

namespace scoreline::queues {

/// Jobs of one or more queues, each as it was when it was found.
struct SelectedJobs {
    /// By FoundJob::queue.
    QList<std::shared_ptr<JobSource>> sources;
    FoundJobs jobs;
};

struct JobActionCounts {
    void skip(const QString& reason, qint64 jobs);
    /// Counts it as changed, or as skipped if it has a reason.
    void add(const PlannedJob& job);
    /// "2 skipped, each because it has changed since it was read."
    [[nodiscard]] QStringList skipTexts() const;

    qint64 changed = 0;
    qint64 skipped = 0;
    QMap<QString, qint64> skipReasons;
    /// As in PlannedJob.
    qint64 children = 0;
    qint64 released = 0;
    qint64 stranded = 0;
};

/// The preview of an action, and all that is needed to run it.
struct JobActionPlan {
    [[nodiscard]] qint64 selected() const { return selection.jobs.size(); }
    /// "Retry 1,410 jobs"
    [[nodiscard]] QString summary() const;
    /// "712, 713 and 1,408 more"
    [[nodiscard]] QString idsText() const;
    /// What else happens, what is skipped, and whether it can be undone, as sentences.
    [[nodiscard]] QStringList consequences() const;

    JobAction action = JobAction::Retry;
    /// For a claim.
    QByteArray consumer;
    SelectedJobs selection;
    QList<DescribedQueue> queues;
    /// The indexes of those that have jobs to change.
    QList<qsizetype> changedQueues;
    /// Only a removal has looked at every job's record.
    JobActionCounts expected;
    QList<QByteArray> firstIds;
    /// What it does in each library, as sentences.
    QStringList effects;
    /// The writes for the first job, in redis-cli syntax.
    QStringList commands;
    /// Why the jobs still might not run: "The queue is paused."
    QStringList cautions;
    qint64 undoBytes = 0;
    FlowNotes flows;
};

bool isUndoable(JobAction action);
/// Its jobs are called entries.
bool isForStreams(JobAction action);

/// Only reads. Fails for a queue whose layout is not known.
Task<JobActionPlan> planJobAction(Session& session, JobAction action, SelectedJobs selection,
                                  QByteArray consumer = {}, ProgressControl control = {});

/// Searches only the lanes that have the action. Fails unless every job there could be looked at.
Task<SelectedJobs> selectJobs(Session& session, QList<std::shared_ptr<JobSource>> sources, JobFilter filter,
                              std::optional<JobAction> action, ProgressControl control = {});
/// Jobs that were read from the source. One that is in no lane is left out.
Task<SelectedJobs> selectionOf(std::shared_ptr<JobSource> source, QList<Job> jobs);
FoundJob foundJobOf(const Job& job);

/// Hands out the selected jobs in batches of one queue, which are bounded by their planned size.
class SelectionCursor {
public:
    explicit SelectionCursor(FoundJobs jobs) : m_jobs(std::move(jobs)) {}

    [[nodiscard]] bool isAtEnd() const { return m_loaded.isEmpty() && m_next == m_jobs.size(); }
    Task<QList<FoundJob>> take();
    void adaptTo(const PlannedBatch& batch);

private:
    FoundJobs m_jobs;
    qint64 m_next = 0;
    QList<FoundJob> m_loaded;
    AdaptiveCount m_count{16, 1000};
};

/// Plans the jobs whose lanes have the action, and skips the others.
Task<PlannedBatch> planBatch(ActionPlanner& planner, const JobActionPlan& plan, QList<FoundJob> jobs,
                             FlowNotes& flows);

} // namespace scoreline::queues
