#include "models/queues/jobs/transition.h"

#include "models/base/async/waiting.h"
#include "models/base/values/number_text.h"
#include "models/keys/patterns/queue_layout.h"

#include <cmath>

namespace scoreline::queues {
namespace {

constexpr int defaultLease = 30;
constexpr int maxRepeats = 3;
constexpr int maxReconnects = 3;
constexpr std::chrono::milliseconds reconnectPause(300);

bool isLost(const Result<Reply>& reply)
{
    return !reply && reply.error().kind == ErrorKind::UnknownOutcome;
}

} // namespace

Error Transition::unknownOutcome(const Error& loss) const
{
    return {ErrorKind::UnknownOutcome, loss.cause, lostReplyAdvice};
}

Task<TransitionReply> runTransition(const Transition& transition, Session& session, KeyFacts queue,
                                    QList<QByteArray> arguments, Force force)
{
    co_await checkWriteAs(Role::Queue, session, queue, force);
    arguments.prepend(co_await session.clock.nowForScript(queue.codec));
    arguments.prepend(unitName(queue.codec.unit()).toUtf8());
    if (queue.codec.unit() == Unit::MillisecondsWithSequence || queue.codec.unit() == Unit::NegatedSeconds) {
        co_return fail(
            ErrorKind::BadInput,
            tr("The job scripts cannot work on scores that are %1.").arg(unitText(queue.codec.unit())),
            tr("Use the library that owns this key."));
    }

    const Command command(transition.script, QueueKeys(queue.key).all(), arguments);
    Result<Reply> reply = co_await attempt(session.client.call(command));
    if (!isLost(reply)) {
        co_return reply.map([](const Reply& answer) { return TransitionReply{answer}; });
    }
    const Error loss = reply.error();
    for (int left = transition.repeat == Transition::Repeat::Never ? 0 : maxRepeats;
         left > 0 && isLost(reply); --left) {
        if (!co_await attempt(reconnect(session))) {
            break;
        }
        reply = co_await attempt(session.client.call(command));
    }
    // An error from the resent call says nothing about the first call.
    if (!reply) {
        co_return fail(transition.unknownOutcome(loss));
    }
    co_return TransitionReply{*reply, loss};
}

Task<Done> reconnect(Session& session)
{
    Result<Done> opened = co_await attempt(session.client.open());
    for (int tries = 1; tries < maxReconnects && !opened && opened.error().kind == ErrorKind::Unreachable;
         ++tries) {
        co_await sleepFor(reconnectPause * tries);
        opened = co_await attempt(session.client.open());
    }
    co_return opened;
}

Result<Done> checkJobCount(qint64 count, const QString& subject)
{
    if (count < 1 || count > maxJobBatch) {
        return fail(ErrorKind::BadInput, tr("%1 is out of range.").arg(subject),
                    tr("Use a number from 1 to %1.").arg(countText(maxJobBatch)));
    }
    return Done{};
}

Result<QByteArray> dueArgument(const DueTime& due, const Clock& clock, ScoreCodec codec, Force force)
{
    const auto* moment = std::get_if<Moment>(&due);
    if (moment != nullptr && *moment == Moment(FromNow())) {
        return QByteArray("+0");
    }
    const Result<double> value =
        moment != nullptr ? clock.scoreOf(*moment, codec) : codec.lengthOf(std::get<Span>(due));
    if (!value) {
        return fail(value.error());
    }
    if (!std::isfinite(*value) || (moment == nullptr && *value < 0)) {
        return fail(ErrorKind::BadInput, tr("The due time is infinite, or the delay is negative."),
                    tr("Use a time, or a delay of zero or more."));
    }
    const bool isRaw = std::get_if<RawScore>(moment) != nullptr;
    return stopOnWarnings(isRaw ? warningsAboutScore(*value, codec) : QStringList(), force).map([&](Done) {
        return moment != nullptr ? scoreText(*value) : '+' + scoreText(*value);
    });
}

Result<double> leaseLength(const std::optional<Span>& lease, ScoreCodec codec)
{
    const Span usual = codec.isTime() ? Span(std::chrono::seconds(defaultLease)) : RawScore{defaultLease};
    Result<double> length = codec.lengthOf(lease.value_or(usual));
    if (length && *length <= 0) {
        return fail(ErrorKind::BadInput, tr("The lease must be longer than zero."),
                    tr("Use a duration such as 30s."));
    }
    return length;
}

} // namespace scoreline::queues
