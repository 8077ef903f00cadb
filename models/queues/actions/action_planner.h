#pragma once

#include "models/keys/edits/guarded_write.h"
#include "models/keys/facts/safety.h"
#include "models/queues/records/described_queue.h"
#include "models/queues/records/found_job.h"

namespace scoreline::queues {

struct PlannedJob {
    static PlannedJob skipped(const QString& reason) { return {.skipReason = reason}; }

    GuardedWrite write;
    /// The first puts the job back. Any others restore its links, where that is still possible.
    QList<GuardedWrite> undo;
    /// Completes "3 were skipped: …". If it is set, nothing is written.
    QString skipReason;
    /// The selected jobs that it stands for: none if it goes with its selected parent, and more for that
    /// parent.
    qint64 jobs = 1;
    /// The jobs that are removed with it, though they were not selected.
    qint64 children = 0;
    /// Jobs that waited for it: those that can run now, and those that never will.
    qint64 released = 0;
    qint64 stranded = 0;
    /// How many list elements the server walks for it.
    qint64 listSteps = 0;
};

struct PlannedBatch {
    /// Guards for the queue as a whole, and writes that follow the jobs'.
    GuardedWrite queue;
    /// One for each job that was given.
    QList<PlannedJob> jobs;
};

/// A job to add to a library's queue.
struct JobDraft {
    /// Empty lets the library choose.
    QByteArray id;
    QByteArray name;
    QByteArray payload;
    Duration delay{};
    std::optional<qint64> maxAttempts;
    /// Those of the job that it is a copy of, as a JSON object.
    QByteArray options;
};

struct PlannedAddition {
    QByteArray id;
    /// Its guards fail if the id is taken.
    GuardedWrite write;
    GuardedWrite queue;
};

/// What the planners of one action know about the parents and children among its jobs, by their records'
/// keys.
struct FlowNotes {
    /// The jobs that a selected parent's removal takes with it, and those of them that are selected too.
    QSet<QByteArray> descendants;
    QSet<QByteArray> selectedDescendants;
    /// For each parent, the children whose removal is planned but not yet written.
    QHash<QByteArray, qint64> leavingChildren;
};

/// Plans one library's transitions from what it reads. Only planAddition() may write, to take a number.
class ActionPlanner {
public:
    ActionPlanner(Session& session, DescribedQueue queue) : m_session(session), m_queue(std::move(queue)) {}
    Q_DISABLE_COPY_MOVE(ActionPlanner)
    virtual ~ActionPlanner() = default;

    /// What the action does in this library, as a sentence or two.
    [[nodiscard]] virtual QString effectOf(JobAction action) const = 0;
    /// Called only for jobs whose lanes have the action. `consumer` is for a claim.
    virtual Task<PlannedBatch> plan(JobAction action, QList<FoundJob> jobs, QByteArray consumer,
                                    FlowNotes& flows) = 0;
    /// The checks before any write.
    virtual Task<Done> checkSafety(Force force);
    /// True if the queue has a script of its own for the action, which takes the place of the planned writes.
    [[nodiscard]] virtual bool hasOwnScript(JobAction /*action*/) const { return false; }
    /// Replies like the script of guarded writes.
    virtual Task<Reply> runOwnScript(JobAction action, QList<QByteArray> ids);

    /// Fails for a draft that the library could not read.
    virtual Task<PlannedAddition> planAddition(JobDraft draft);
    /// A copy of the job, without its id.
    virtual Task<JobDraft> draftOf(FoundJob job);
    /// No writes if the queue is in that state already.
    virtual Task<GuardedWrite> planPause(bool pauses);

protected:
    [[nodiscard]] Session& session() const { return m_session; }
    [[nodiscard]] Client& client() const { return m_session.client; }
    [[nodiscard]] const DescribedQueue& queue() const { return m_queue; }
    /// In Unix milliseconds, whatever the clock is set to.
    [[nodiscard]] qint64 realNow() const;
    /// Guards that the job is still where it was found, takes it from there, and plans its way back.
    [[nodiscard]] PlannedJob takeFromLane(const FoundJob& job) const;

private:
    Session& m_session;
    DescribedQueue m_queue;
};

/// The same for an item of any key. A list's item goes back to the end that producers add to.
PlannedJob takeFromKey(KeyKind kind, const BackingKeyItem& item);

// Reasons to skip a job.
QString changedMeanwhileText();
QString recordIsMissingText();
QString tooLargeToCopyText();
QString nextOfScheduleText();

/// Fails with the parser's message unless it is one JSON value. Returns it compact.
Result<QByteArray> checkedJson(const QByteArray& payload, const QString& library);

} // namespace scoreline::queues
