#pragma once

#include "models/queues/actions/action_planner.h"

namespace scoreline::queues {

/// What Bull, BullMQ and bee-queue have in common: numbered jobs with JSON payloads.
class NodeQueuePlanner : public ActionPlanner {
public:
    using ActionPlanner::ActionPlanner;

    /// From the hash of a Bull or BullMQ job.
    Task<JobDraft> draftOf(FoundJob job) override;

protected:
    struct NumberedJob {
        QByteArray id;
        /// The counter's value for this job.
        qint64 number = 0;
        /// Counts a job that has an id of its own.
        QList<Command> writes;
    };

    [[nodiscard]] QByteArray key(const QByteArray& ending) const { return queue().keyEndingIn(ending); }
    /// Takes the next number if the draft has no id. Fails for an id that a later job would get too.
    Task<NumberedJob> numberJob(QByteArray id);
    /// Fails for an id that would make the job's hash one of the queue's own keys.
    [[nodiscard]] static Result<Done> checkIdIsNoKey(const QByteArray& id);
    /// The draft's payload, or an empty object.
    [[nodiscard]] Result<QByteArray> payloadOf(const JobDraft& draft) const;
    /// The options to keep from the original job, with the draft's attempts.
    [[nodiscard]] static QByteArrayList optionsOf(const JobDraft& draft, qint64 usualAttempts);
    [[nodiscard]] static bool isLifo(const QByteArray& options);
};

} // namespace scoreline::queues
