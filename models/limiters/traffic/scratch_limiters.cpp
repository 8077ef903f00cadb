#include "models/limiters/traffic/scratch_limiters.h"

#include "models/base/values/bytes.h"
#include "models/server/redis/key_slots.h"

#include <cmath>

namespace scoreline::limiters {
namespace {

constexpr const char* scratchKeyMarker = "scoreline-scratch";
constexpr qint64 scratchTtlMs = 300'000;
constexpr double minWindowMs = 60'000;
constexpr qsizetype keysPerRemoval = 500;

} // namespace

QList<LimiterKind> allLimiterKinds()
{
    return {LimiterKind::Sliding, LimiterKind::FixedWindow, LimiterKind::SeparateCommands,
            LimiterKind::CountBeforeAdd, LimiterKind::SkewedClocks};
}

QString limiterName(LimiterKind kind)
{
    return QStringList{"sliding", "fixed-window", "separate-commands", "multi", "skewed-clocks"}.at(
        static_cast<int>(kind));
}

QString limiterTitle(LimiterKind kind)
{
    return QStringList{tr("Sliding window"), tr("Fixed window"), tr("Separate commands"),
                       tr("MULTI, count first"), tr("Skewed clocks")}
        .at(static_cast<int>(kind));
}

bool isScratchLimiterKey(const QByteArray& key)
{
    return key.contains(scratchKeyMarker);
}

ScratchLimiters::ScratchLimiters(QByteArray owner, const LimiterRule& rule)
    : m_owner(std::move(owner)), m_runName(QByteArray(scratchKeyMarker) + ':' + randomHex(4) + ':'),
      m_limit(rule.limit), m_length(rule.length())
{
    // admit.lua sets a TTL of one window, which runs on the real clock. A short window is stretched so that
    // its key outlasts the run. Scaling by a power of two does not affect rounding.
    while (m_length * m_stretch < minWindowMs) {
        m_stretch *= 2;
    }
}

Task<Done> ScratchLimiters::checkAllowed(Session& session)
{
    const QByteArray absent = companionKey(m_owner, m_runName + "probe");
    const QList<Command> probes{Command("PEXPIRE", absent, scratchTtlMs), Command("UNLINK", absent)};
    Result<QList<Reply>> replies = co_await attempt(session.client.callAll(probes));
    if (replies) {
        co_return Done{};
    }
    Error error = replies.error();
    if (error.kind == ErrorKind::KeyDenied || error.kind == ErrorKind::OutOfScope) {
        error.cause = tr("The comparison needs scratch keys named after %1, but is not allowed to use them.")
                          .arg(previewText(m_owner));
        error.remedy = (error.kind == ErrorKind::KeyDenied ? tr("Ask for the ACL rule ~%1:*.")
                                                           : tr("Widen the scope to %1:*."))
                           .arg(previewText(m_owner));
    }
    co_return fail(error);
}

Task<bool> ScratchLimiters::decide(LimiterKind kind, Session& caller, double at)
{
    QByteArray purpose = limiterName(kind).toUtf8();
    if (kind == LimiterKind::FixedWindow) {
        purpose += ':' + scoreText(std::floor(at / m_length) + 0.0);
    }
    const Request request{keyFor(purpose), "req:" + QByteArray::number(++m_requestCount),
                          (at - m_length) * m_stretch, at * m_stretch};
    if (kind == LimiterKind::SeparateCommands) {
        co_return co_await decideInSteps(caller, request);
    }
    if (kind == LimiterKind::CountBeforeAdd) {
        co_return co_await decideInTransaction(caller, request);
    }
    QList<Command> commands{scriptFor(kind, request)};
    if (kind == LimiterKind::Sliding) {
        commands.append(Command("PEXPIRE", request.key, scratchTtlMs));
    }
    const QList<Reply> replies = co_await caller.client.callAll(commands);
    co_return replies.first().at(0).integer == 1;
}

Task<Done> ScratchLimiters::removeKeys(Session& session)
{
    const QList<QByteArray> keys = m_keysByPurpose.values();
    for (qsizetype start = 0; start < keys.size(); start += keysPerRemoval) {
        Command unlink("UNLINK");
        for (const QByteArray& key : keys.mid(start, keysPerRemoval)) {
            unlink.add(key);
        }
        co_await session.client.call(unlink);
    }
    co_return Done{};
}

QByteArray ScratchLimiters::keyFor(const QByteArray& purpose)
{
    QByteArray& key = m_keysByPurpose[purpose];
    if (key.isEmpty()) {
        key = companionKey(m_owner, m_runName + purpose);
    }
    return key;
}

Command ScratchLimiters::scriptFor(LimiterKind kind, const Request& request) const
{
    static const Script fixedCounter("window/fixed_counter");
    static const Script ownClock("window/own_clock");
    const QByteArray limit = QByteArray::number(m_limit);
    const QByteArray ttl = QByteArray::number(scratchTtlMs);
    if (kind == LimiterKind::FixedWindow) {
        return {fixedCounter, {request.key}, {limit, ttl}};
    }
    if (kind == LimiterKind::SkewedClocks) {
        return {ownClock,
                {request.key},
                {limit, scoreText(request.start), scoreText(request.now), request.id, ttl}};
    }
    return {admitScript(),
            {request.key},
            {limit, scoreText(m_length * m_stretch), request.id, "ms", scoreText(request.now)}};
}

Task<bool> ScratchLimiters::decideInSteps(Session& caller, Request request) const
{
    const QList<Command> countCommands{Command("ZREMRANGEBYSCORE", request.key, "-inf", request.start),
                                       Command("ZCARD", request.key),
                                       Command("PEXPIRE", request.key, scratchTtlMs)};
    const QList<Reply> seen = co_await caller.client.callAll(countCommands);
    if (seen[1].integer >= m_limit) {
        co_return false;
    }
    // The race: other connections count between these two round trips.
    const QList<Command> record{Command("ZADD", request.key, request.now, request.id),
                                Command("PEXPIRE", request.key, scratchTtlMs)};
    co_await caller.client.callAll(record);
    co_return true;
}

Task<bool> ScratchLimiters::decideInTransaction(Session& caller, Request request) const
{
    // Sent alone, because commands pipelined behind a denied MULTI would run outside a transaction.
    co_await caller.client.call(Command("MULTI").routedBy(request.key));
    const QList<Command> queued{Command("ZREMRANGEBYSCORE", request.key, "-inf", request.start),
                                Command("ZCARD", request.key),
                                Command("ZADD", request.key, request.now, request.id),
                                Command("PEXPIRE", request.key, scratchTtlMs), Command("EXEC")};
    const QList<Reply> replies = co_await caller.client.callAll(queued);
    // The deliberate bug: the count is from before the ZADD, but is compared as if it were from after.
    co_return replies.last().at(1).integer <= m_limit;
}

} // namespace scoreline::limiters
