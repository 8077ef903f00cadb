#include "models/queues/jobs/job_operations.h"

#include "models/base/values/bytes.h"
#include "models/base/values/number_text.h"
#include "models/queues/jobs/lost_claim.h"

#include <QHash>

namespace scoreline::queues {
namespace {

using Repeat = Transition::Repeat;

constexpr int argumentsPerJob = 6;
constexpr qsizetype itemsPerAcknowledgement = 3;
/// Escaping can turn one byte into four, and the script accepts 1,000.
constexpr qsizetype maxCauseBytes = 230;

/// `ending` is how this call ends the claim. A resent call uses it to recognise the first call's effect.
Result<Acknowledgement> acknowledgementAt(qsizetype index, const TransitionReply& answer,
                                          const Transition& transition, const QByteArray& ending)
{
    const Reply& reply = answer.reply;
    Acknowledgement read{reply.at(index).integer == 1, jobStateNamed(reply.at(index + 1).bytes),
                         reply.at(index + 2).bytes};
    if (answer.lostReplyError && !read.accepted && !ending.isEmpty()) {
        if (read.ending.isEmpty()) {
            return fail(transition.unknownOutcome(*answer.lostReplyError));
        }
        read.accepted = read.ending == ending;
    }
    return read;
}

Task<Acknowledgement> acknowledgeClaim(const Transition& transition, QByteArray ending, Session& session,
                                       KeyFacts queue, QList<QByteArray> arguments, Force force)
{
    const TransitionReply answer = co_await runTransition(transition, session, queue, arguments, force);
    Acknowledgement read = co_await acknowledgementAt(0, answer, transition, ending);
    read.time = answer.reply.at(itemsPerAcknowledgement).score();
    co_return read;
}

} // namespace

Result<Done> NewJob::validate() const
{
    if (id.isEmpty()) {
        return fail(ErrorKind::BadInput, tr("The job's id is empty."), tr("Enter an id, such as email:42."));
    }
    if (std::max(id.size(), idempotencyKey.size()) > maxJobIdBytes) {
        return fail(ErrorKind::BadInput, tr("The id or the idempotency key is too long."),
                    tr("The limit is %1 bytes.").arg(countText(maxJobIdBytes)));
    }
    if (payload.size() > maxPayloadBytes) {
        return fail(ErrorKind::BadInput,
                    tr("The payload is over the limit of %1.").arg(byteSizeText(maxPayloadBytes)),
                    tr("Store it elsewhere, and enqueue a reference to it."));
    }
    return maxAttempts ? checkJobCount(*maxAttempts, tr("The number of attempts")) : Done{};
}

QString Acknowledgement::staleTokenText() const
{
    const QHash<QByteArray, QString> reasons = {
        {"done", tr("Its claim ended when the job was completed.")},
        {"failed", tr("Its claim ended when the job was marked as failed.")},
        {"released", tr("Its claim ended when the job was released.")},
        {"recovered", tr("Its lease expired, and the job was recovered.")},
        {"cancelled", tr("The job was cancelled.")}};
    return (tr("The token is stale, so nothing changed.") + u' ' + reasons.value(ending)).trimmed();
}

Task<QList<Enqueued>> enqueueJobs(Session& session, KeyFacts queue, QList<NewJob> jobs, Force force)
{
    static const Transition enqueue(
        "enqueue", Repeat::IsRecognised,
        tr("It is safe to enqueue the same id again: an existing job is not added twice."));
    co_await checkJobCount(jobs.size(), tr("The number of jobs"));
    const QByteArray callId = randomHex(4);
    QList<QByteArray> arguments{QByteArray::number(argumentsPerJob)};
    for (const NewJob& job : jobs) {
        co_await job.validate();
        const QByteArray due = co_await dueArgument(job.due, session.clock, queue.codec, force);
        arguments << job.id << due << job.payload
                  << (job.maxAttempts ? QByteArray::number(*job.maxAttempts) : QByteArray())
                  << job.idempotencyKey << callId + QByteArray::number(arguments.size(), 36);
    }

    const TransitionReply answer = co_await runTransition(enqueue, session, queue, arguments, force);
    QList<Enqueued> outcomes;
    for (qsizetype index = 0; index < jobs.size(); ++index) {
        const Reply& item = answer.reply.at(index);
        outcomes.append({item.at(0).integer == 1, item.at(1).bytes, item.at(2).score()});
    }
    co_return outcomes;
}

Task<QList<ClaimedJob>> claimJobs(Session& session, KeyFacts queue, ClaimRequest request, Force force)
{
    static const Transition claim("claim", Repeat::Never,
                                  tr("No lease with this claim's token was found. If a job was claimed, it "
                                     "can be recovered after its lease expires."));
    co_await checkJobCount(request.count, tr("The number of jobs"));
    const double lease = co_await leaseLength(request.lease, queue.codec);
    co_await checkWriteAs(Role::Queue, session, queue, force);
    const double now = co_await session.clock.now(queue.codec);
    const SentClaim sent{.tokenPrefix = randomHex(12), .lease = lease, .at = now};

    const QList<QByteArray> arguments{QByteArray::number(request.count), scoreText(lease), sent.tokenPrefix,
                                      request.owner.toUtf8()};
    const Result<TransitionReply> answer =
        co_await attempt(runTransition(claim, session, queue, arguments, force));
    if (!answer && answer.error().kind == ErrorKind::UnknownOutcome) {
        const Result<QList<ClaimedJob>> found = co_await attempt(findLostClaim(session, queue, sent));
        if (found && !found->isEmpty()) {
            co_return found;
        }
    }
    const TransitionReply claimed = co_await answer;
    QList<ClaimedJob> jobs;
    for (const Reply& item : claimed.reply.items) {
        jobs.append({.id = item.at(0).bytes,
                     .token = item.at(1).bytes,
                     .attempt = item.at(2).integer,
                     .payload = item.at(3).isNil() ? std::nullopt : std::optional(item.at(3).bytes),
                     .deadline = item.at(4).score().value_or(0)});
    }
    co_return jobs;
}

Task<QList<Acknowledgement>> completeJobs(Session& session, KeyFacts queue, QList<Lease> leases, Force force)
{
    static const Transition complete("complete", Repeat::IsRecognised,
                                     tr("It is safe to complete it again with the same token."));
    QList<QByteArray> arguments;
    for (const Lease& lease : leases) {
        arguments << lease.id << lease.token;
    }
    const TransitionReply answer = co_await runTransition(complete, session, queue, arguments, force);
    QList<Acknowledgement> outcomes;
    for (qsizetype index = 0; index < leases.size(); ++index) {
        outcomes.append(
            co_await acknowledgementAt(index * itemsPerAcknowledgement, answer, complete, "done"));
    }
    co_return outcomes;
}

Task<Acknowledgement> completeJob(Session& session, KeyFacts queue, QByteArray id, QByteArray token,
                                  Force force)
{
    const QList<Lease> leases{{id, token}};
    const QList<Acknowledgement> outcomes = co_await completeJobs(session, queue, leases, force);
    co_return outcomes.first();
}

Task<Acknowledgement> failJob(Session& session, KeyFacts queue, Lease lease, JobFailure failure, Force force)
{
    static const Transition transition(
        "fail", Repeat::IsRecognised,
        tr("Check the job's history. It is safe to fail it again with the same token."));
    QList<QByteArray> arguments{lease.id, lease.token, previewText(failure.cause, maxCauseBytes).toUtf8()};
    if (failure.delay) {
        arguments.append(scoreText(co_await queue.codec.lengthOf(*failure.delay)));
    }
    co_return co_await acknowledgeClaim(transition, "failed", session, queue, arguments, force);
}

Task<Acknowledgement> extendLease(Session& session, KeyFacts queue, Lease lease, std::optional<Span> length,
                                  Force force)
{
    static const Transition extend("extend", Repeat::IsRecognised, tr("It is safe to extend it again."));
    const double units = co_await leaseLength(length, queue.codec);
    const QList<QByteArray> arguments{lease.id, lease.token, scoreText(units)};
    co_return co_await acknowledgeClaim(extend, QByteArray(), session, queue, arguments, force);
}

Task<Acknowledgement> releaseJob(Session& session, KeyFacts queue, Lease lease, Force force)
{
    static const Transition release(
        "release", Repeat::IsRecognised,
        tr("Check the job's history. It is safe to release it again with the same token."));
    return acknowledgeClaim(release, "released", session, std::move(queue), {lease.id, lease.token}, force);
}

Task<Recovery> recoverJobs(Session& session, KeyFacts queue, Force force, std::optional<double> endedBy)
{
    static const Transition recover("recover", Repeat::Never, tr("It is safe to recover again."));
    const QList<QByteArray> arguments{QByteArray::number(maxJobBatch),
                                      endedBy ? scoreText(*endedBy) : QByteArray()};
    const TransitionReply answer = co_await runTransition(recover, session, queue, arguments, force);
    const qint64 recovered = answer.reply.at(0).integer;
    const qint64 dead = answer.reply.at(1).integer;
    co_return Recovery{recovered, dead, recovered + dead == maxJobBatch};
}

} // namespace scoreline::queues
