#include "models/jobs/job_operations.h"

#include "models/core/bytes.h"
#include "models/core/number_text.h"

#include <cmath>

namespace scoreline {
namespace {

constexpr int defaultLease = 30;
constexpr int argumentsPerJob = 5;

struct Transition {
    Transition(const QString& name, QString advice)
        : script(name, "jobs/queue"), ifReplyIsLost(std::move(advice))
    {
    }

    Script script;
    QString ifReplyIsLost;
};

Task<Reply> run(const Transition& transition, Session& session, KeyFacts queue, QList<QByteArray> arguments,
                Force force)
{
    arguments.prepend(co_await session.clock.nowForScript(queue.codec));
    arguments.prepend(unitName(queue.codec.unit()).toUtf8());
    co_await checkWriteAs(Role::Queue, session, queue, force);
    const Command command(transition.script, QueueKeys(queue.key).all(), arguments);
    Result<Reply> reply = co_await attempt(session.client.call(command));
    if (!reply && reply.error().kind == ErrorKind::UnknownOutcome) {
        reply.error().remedy = transition.ifReplyIsLost;
    }
    co_return reply;
}

Result<Done> checkCount(qint64 count, const QString& subject)
{
    if (count < 1 || count > maxJobBatch) {
        return fail(ErrorKind::BadInput, tr("%1 is out of range.").arg(subject),
                    tr("Give 1 to %1.").arg(countText(maxJobBatch)));
    }
    return Done{};
}

Result<Done> validate(const NewJob& job)
{
    if (job.id.isEmpty()) {
        return fail(ErrorKind::BadInput, tr("The job's id is empty."), tr("Give it one, such as email:42."));
    }
    if (std::max(job.id.size(), job.idempotencyKey.size()) > maxJobIdBytes) {
        return fail(ErrorKind::BadInput, tr("The id or the idempotency key is too long."),
                    tr("The limit is %1 bytes.").arg(countText(maxJobIdBytes)));
    }
    if (job.payload.size() > maxPayloadBytes) {
        return fail(ErrorKind::BadInput,
                    tr("The payload is %1 bytes, over the limit of %2.")
                        .arg(countText(job.payload.size()), byteSizeText(maxPayloadBytes)),
                    tr("Store it elsewhere, and enqueue a reference to it."));
    }
    return checkCount(job.maxAttempts.value_or(1), tr("The number of attempts"));
}

QStringList doubtsAboutDueTime(const NewJob& job, ScoreCodec codec)
{
    const auto* raw = std::get_if<RawScore>(std::get_if<Moment>(&job.due));
    return raw != nullptr ? doubtsAboutScore(raw->value, codec) : QStringList();
}

/// A delay goes to the script as `+length`, so that it counts from the server's clock.
Result<QByteArray> dueArgument(const NewJob& job, const Clock& clock, ScoreCodec codec)
{
    const auto* moment = std::get_if<Moment>(&job.due);
    if (moment != nullptr && *moment == Moment(FromNow())) {
        return QByteArray("+0");
    }
    const Result<double> value =
        moment != nullptr ? clock.scoreOf(*moment, codec) : codec.lengthOf(std::get<Span>(job.due));
    if (value && (!std::isfinite(*value) || (moment == nullptr && *value < 0))) {
        return fail(ErrorKind::BadInput, tr("The due time is infinite, or the delay is negative."),
                    tr("Give a time, or a delay of zero or more."));
    }
    return value.map(
        [&](double number) { return moment != nullptr ? scoreText(number) : '+' + scoreText(number); });
}

} // namespace

Task<QList<Enqueued>> enqueueJobs(Session& session, KeyFacts queue, QList<NewJob> jobs, Force force)
{
    static const Transition enqueue("jobs/enqueue",
                                    tr("Enqueue the same id again: a known id adds nothing."));
    co_await checkCount(jobs.size(), tr("The number of jobs"));
    QList<QByteArray> arguments{QByteArray::number(argumentsPerJob)};
    for (const NewJob& job : jobs) {
        co_await validate(job);
        const QByteArray due = co_await dueArgument(job, session.clock, queue.codec);
        co_await stopIfDoubtful(doubtsAboutDueTime(job, queue.codec), force);
        arguments << job.id << due << job.payload
                  << (job.maxAttempts ? QByteArray::number(*job.maxAttempts) : QByteArray())
                  << job.idempotencyKey;
    }
    const Reply reply = co_await run(enqueue, session, queue, arguments, force);
    QList<Enqueued> outcomes;
    for (qsizetype index = 0; index < jobs.size(); ++index) {
        const Reply& item = reply.at(index);
        outcomes.append({item.at(0).integer == 1, item.at(1).bytes, item.at(2).score()});
    }
    co_return outcomes;
}

Task<QList<ClaimedJob>> claimJobs(Session& session, KeyFacts queue, ClaimRequest request, Force force)
{
    static const Transition claim(
        "jobs/claim",
        tr("Look at the claimed jobs. One that was taken can be recovered when its lease has run out."));
    co_await checkCount(request.count, tr("The number of jobs"));
    const Span usualLease =
        queue.codec.isTime() ? Span(std::chrono::seconds(defaultLease)) : RawScore{defaultLease};
    const double lease = co_await queue.codec.lengthOf(request.lease.value_or(usualLease));
    if (lease <= 0) {
        co_return fail(ErrorKind::BadInput, tr("The lease has no length."),
                       tr("Give more than zero, such as 30s."));
    }
    const QList<QByteArray> arguments{QByteArray::number(request.count), scoreText(lease), randomHex(12),
                                      request.owner.toUtf8()};
    const Reply reply = co_await run(claim, session, queue, arguments, force);
    QList<ClaimedJob> jobs;
    for (const Reply& item : reply.items) {
        jobs.append({.id = item.at(0).bytes,
                     .token = item.at(1).bytes,
                     .attempt = item.at(2).integer,
                     .payload = item.at(3).isNil() ? std::nullopt : std::optional(item.at(3).bytes),
                     .deadline = item.at(4).score().value_or(0)});
    }
    co_return jobs;
}

Task<Acknowledgement> completeJob(Session& session, KeyFacts queue, QByteArray id, QByteArray token,
                                  Force force)
{
    static const Transition complete("jobs/complete",
                                     tr("Complete it again with the same token: that is safe."));
    const QList<QByteArray> arguments{id, token};
    const Reply reply = co_await run(complete, session, queue, arguments, force);
    co_return Acknowledgement{reply.at(0).integer == 1, jobStateNamed(reply.at(1).bytes)};
}

Task<Recovery> recoverJobs(Session& session, KeyFacts queue, Force force, std::optional<double> endedBy)
{
    static const Transition recover("jobs/recover", tr("Recover again: that is safe."));
    const QList<QByteArray> arguments{QByteArray::number(maxJobBatch),
                                      endedBy ? scoreText(*endedBy) : QByteArray()};
    const Reply reply = co_await run(recover, session, queue, arguments, force);
    const qint64 recovered = reply.at(0).integer;
    const qint64 dead = reply.at(1).integer;
    co_return Recovery{recovered, dead, recovered + dead == maxJobBatch};
}

} // namespace scoreline
