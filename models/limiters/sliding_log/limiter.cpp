#include "models/limiters/sliding_log/limiter.h"

#include "models/base/async/concurrent_task.h"
#include "models/base/values/bytes.h"
#include "models/base/values/number_text.h"
#include "models/base/values/time_text.h"
#include "models/limiters/sliding_log/limiter_recognition.h"
#include "models/limiters/sliding_log/request_units.h"

#include <cmath>

namespace scoreline::limiters {
namespace {

// Both mirror lua/window/admit.lua, so that a read predicts what the script will decide.
constexpr double maxClockLagSeconds = 5;
constexpr double roundingNoiseMs = 0.0005;

constexpr int samplesPerWindow = 60;
constexpr qint64 maxRequestsMerged = 10'000;

double waitFor(double length, ScoreCodec codec)
{
    return codec.isTime() ? std::max(std::ceil(length * 1000 / codec.unitsPerSecond() - roundingNoiseMs), 1.0)
                          : length;
}

/// A key may be named like a limiter but hold something else, such as the expiry times of bans.
QStringList warningsAboutLimiter(const Session& session, const KeyFacts& facts, const LimiterRule& rule)
{
    if (!facts.extent || !facts.roleIsGuess()) {
        return {};
    }
    const double ahead = facts.extent->to - session.clock.now(facts.codec).value_or(infiniteScore);
    if (facts.codec.isTime() &&
        ahead > std::max(rule.width, facts.codec.lengthOf(Duration(std::chrono::hours(1))))) {
        return {tr("%1 has members dated %2 in the future, so it is probably not a rate limiter key. A "
                   "request would set a TTL on it.")
                    .arg(previewText(facts.key), facts.codec.lengthText(ahead))};
    }
    return {};
}

Task<QString> dataLossText(Session& session, LimiterKey target)
{
    const KeyFacts& facts = target.facts;
    const double now = co_await session.clock.now(facts.codec);
    const Reply old =
        co_await session.client.call(Command("ZCOUNT", facts.key, "-inf", now - target.rule.width));
    const QString pruning = tr("A request would remove %1 of its %2, which cannot be undone.")
                                .arg(countText(old.integer), membersText(facts.members));
    co_return facts.codec.isTime()
        ? pruning + u' ' +
              tr("The whole key would expire in %1.").arg(facts.codec.lengthText(target.rule.width))
        : pruning;
}

Task<double> nowForLimiter(Session& session, KeyFacts facts, LimiterRule rule)
{
    const double now = co_await session.clock.now(facts.codec);
    if (session.clock.source() == Clock::Source::Manual) {
        co_return now;
    }
    const Reply reply = co_await session.sizes.read(Command("ZRANGE", facts.key, -1, -1, "WITHSCORES"));
    const double newest = reply.at(1).score().value_or(now);
    const bool isJustAhead = newest - now <= clockLagTolerance(session.clock, rule, facts.codec);
    co_return isJustAhead ? std::max(newest, now) : now;
}

Task<QList<CountStep>> sampleCounts(Session& session, LimiterKey target, double now, QList<ScoreCodec> units)
{
    const ScoreCodec codec = target.facts.codec;
    const double width = target.rule.width;
    QList<CountStep> steps;
    QList<Command> reads;
    for (int step = -samplesPerWindow; step <= samplesPerWindow; ++step) {
        const double at = now + width * step / samplesPerWindow;
        steps.append({at, 0});
        for (const ScoreCodec unit : std::as_const(units)) {
            reads.append(Command("ZCOUNT", target.facts.key,
                                 exclusiveBound(convertScore(at - width, codec, unit)),
                                 convertScore(std::min(at, now), codec, unit)));
        }
    }
    const QList<Reply> counts = co_await session.permissions.readAll(reads);
    for (qsizetype index = 0; index < counts.size(); ++index) {
        steps[index / units.size()].count += counts[index].integer;
    }
    co_return steps;
}

/// The score of the request that must leave the window before a slot is free.
Task<double> readBlocking(Session& session, LimiterKey target, LimiterStatus status)
{
    const KeyFacts& facts = target.facts;
    const qint64 limit = target.rule.limit;
    const double start = status.usage.now - target.rule.width;
    if (status.inOtherUnits == 0) {
        // Rank from the top, so that pruning by another client does not shift it.
        const qint64 rank = -(limit + status.ahead);
        const Reply blocking =
            co_await session.sizes.read(Command("ZRANGE", facts.key, rank, rank, "WITHSCORES"));
        co_return blocking.at(1).score().value_or(start);
    }
    const RecordedRequests requests = co_await readRequests(session, facts.key, facts.codec, status.usage.now,
                                                            std::min(limit, maxRequestsMerged));
    if (requests.newest.size() < std::min(limit, requests.total)) {
        co_return fail(ErrorKind::BadInput,
                       tr("The next slot is unknown: the window holds %1 requests, with timestamps in more "
                          "than one unit.")
                           .arg(countText(status.usage.used)),
                       tr("Make all writers use the same unit."));
    }
    co_return requests.newest.size() < limit ? start : std::max(requests.newest.first().score, start);
}

LimiterDecision decisionIn(const Reply& reply)
{
    return {.allowed = reply.at(0).integer == 1,
            .repeated = reply.at(6).integer == 1,
            .pruned = reply.at(4).integer,
            .usage = {.now = reply.at(5).score().value_or(0),
                      .used = reply.at(1).integer,
                      .remaining = reply.at(2).integer,
                      .retryAfter = reply.at(3).score().value_or(0)}};
}

QString decisionText(const Command& call, const Reply& reply)
{
    constexpr qsizetype unitArgument = 7;
    const LimiterDecision decision = decisionIn(reply);
    if (decision.allowed) {
        return tr("allowed, %1 left").arg(countText(decision.usage.remaining));
    }
    const bool isPlain = call.arguments().value(unitArgument) == unitName(Unit::Plain).toUtf8();
    return tr("denied, retry in %1")
        .arg(ScoreCodec(isPlain ? Unit::Plain : Unit::Milliseconds).lengthText(decision.usage.retryAfter));
}

} // namespace

Result<LimiterRule> LimiterRule::make(qint64 limit, const Span& window, ScoreCodec codec)
{
    if (limit < 1 || limit > maxRequestLimit) {
        return fail(ErrorKind::BadInput, tr("A limit of %1 is out of range.").arg(countText(limit)),
                    tr("Use a whole number from 1 to %1.").arg(countText(maxRequestLimit)));
    }
    return codec.lengthOf(window).and_then([&](double width) -> Result<LimiterRule> {
        if (width <= 0) {
            return fail(ErrorKind::BadInput, tr("The window must be longer than zero."),
                        tr("Use a duration such as 60s."));
        }
        return LimiterRule{limit, window, width};
    });
}

double LimiterRule::length() const
{
    const auto* duration = std::get_if<Duration>(&window);
    return duration != nullptr ? ScoreCodec(Unit::Milliseconds).lengthOf(*duration) : width;
}

QString LimiterRule::text() const
{
    return tr("%1 per %2").arg(countText(limit), spanText(window));
}

double clockLagTolerance(const Clock& clock, const LimiterRule& rule, ScoreCodec codec)
{
    return clock.source() == Clock::Source::Manual
               ? 0
               : std::min(rule.width, maxClockLagSeconds * codec.unitsPerSecond());
}

double LimiterUsage::nextSlot(ScoreCodec codec) const
{
    return now + (codec.isTime() ? retryAfter * codec.unitsPerSecond() / 1000 : retryAfter);
}

Task<LimiterStatus> readLimiter(Session& session, KeyFacts facts, LimiterRule rule, qint64 maxRequests)
{
    const LimiterKey target{facts, rule};
    const double now = co_await nowForLimiter(session, facts, rule);
    const double start = now - rule.width;
    const QList<ScoreCodec> others = otherUnitsOf(facts.codec, now);
    QList<Command> reads{
        Command("ZCOUNT", facts.key, "-inf", start), Command("ZCOUNT", facts.key, exclusiveBound(start), now),
        Command("ZCOUNT", facts.key, exclusiveBound(now), "+inf"), Command("PTTL", facts.key)};
    for (const ScoreCodec other : others) {
        const double end = now + clockLagTolerance(session.clock, rule, facts.codec);
        reads.append(Command("ZCOUNT", facts.key, exclusiveBound(convertScore(start, facts.codec, other)),
                             convertScore(end, facts.codec, other)));
    }
    const Origin origin = co_await currentOrigin();
    std::optional<ConcurrentTask<RecordedRequests>> listing;
    if (maxRequests > 0) {
        listing.emplace(readRequests(session, facts.key, facts.codec, now, maxRequests), origin);
    }
    QList<Result<Reply>> replies = co_await session.permissions.readEach(reads);
    const Reply stale = co_await replies.takeFirst();
    const Reply used = co_await replies.takeFirst();
    const Reply ahead = co_await replies.takeFirst();
    const Result<Reply> ttl = replies.takeFirst();

    LimiterStatus status{.stale = stale.integer, .ahead = ahead.integer};
    QList<ScoreCodec> units{facts.codec};
    for (const ScoreCodec other : others) {
        const Reply count = co_await replies.takeFirst();
        status.inOtherUnits += count.integer;
        (other.unitsPerSecond() < facts.codec.unitsPerSecond() ? status.stale : status.ahead) -=
            count.integer;
        if (count.integer > 0) {
            units.append(other);
        }
    }
    const qint64 inWindow = used.integer + status.inOtherUnits;
    status.usage = {.now = now, .used = inWindow, .remaining = std::max<qint64>(rule.limit - inWindow, 0)};
    if (ttl && ttl->integer >= 0) {
        status.timeToLive = std::chrono::milliseconds(ttl->integer);
    }
    status.neverExpires = ttl && ttl->integer == -1;
    if (listing) {
        const RecordedRequests listed = co_await listing->join();
        status.requests = listed.newest;
    }
    if (listing && inWindow > session.sizes.fitting(facts.key, maxRequests)) {
        status.sampledCounts = co_await sampleCounts(session, target, now, units);
    }
    if (status.usage.remaining == 0) {
        const double blocking = co_await readBlocking(session, target, status);
        status.usage.retryAfter = waitFor(blocking - start, facts.codec);
    }
    co_return status;
}

Result<Done> checkIsSortedSetLog(const KeyFacts& facts)
{
    if (!facts.limiter) {
        return Done{};
    }
    return fail(ErrorKind::WrongType,
                tr("%1 is kept by a limiter of the kind \"%2\", in a layout of its own.")
                    .arg(previewText(facts.key), algorithmText(facts.limiter->layout.algorithm)),
                tr("Scoreline's limiter and its replay work only on a sorted set with one member for each "
                   "request."));
}

Task<Done> checkRequests(Session& session, LimiterKey target, Force force)
{
    co_await checkIsSortedSetLog(target.facts);
    co_await session.clock.nowForScript(target.facts.codec);
    co_await session.client.policy().checkWritable();
    if (force == Force::Yes) {
        co_return Done{};
    }
    const KeyFacts facts = co_await recognizeLimiter(session, target.facts, target.rule.width);
    Result<Done> checked =
        stopOnWarnings(warningsAboutLimiter(session, facts, target.rule), force).and_then([&](Done) {
            return checkWriteAs(Role::Window, session, facts, force);
        });
    if (!checked && facts.members > 0 && !facts.isKnownAs(Role::Window)) {
        const QString loss = co_await dataLossText(session, target);
        checked.error().cause += u' ' + loss;
    }
    co_return checked;
}

Task<QList<Result<LimiterDecision>>> decideEach(Session& session, LimiterKey target, QList<QByteArray> ids)
{
    const QByteArray now = co_await session.clock.nowForScript(target.facts.codec);
    const QList<QByteArray> keys{target.facts.key};
    const QByteArray limit = QByteArray::number(target.rule.limit);
    const QByteArray length = scoreText(target.rule.length());
    const QByteArray unit = unitName(target.facts.codec.unit()).toUtf8();
    // Build the common part of the commands once.
    const Command start(admitScript(), keys, {limit, length});
    const QByteArray backlog = session.client.server().isCluster ? "" : "unlink";
    QList<Command> requests;
    requests.reserve(ids.size());
    for (const QByteArray& id : std::as_const(ids)) {
        requests.emplaceBack(start).add(id, unit, now, backlog);
    }
    const QList<Result<Reply>> replies = co_await session.client.callEach(std::move(requests));
    co_return mapped(replies, [](const Result<Reply>& reply) { return reply.map(decisionIn); });
}

Task<LimiterDecision> sendRequest(Session& session, KeyFacts facts, LimiterRule rule, QByteArray id,
                                  Force force)
{
    const LimiterKey target{facts, rule};
    co_await checkRequests(session, target, force);
    const QList<QByteArray> ids{id.isEmpty() ? QByteArray(requestIdPrefix + randomHex(8)) : id};
    Result<QList<Result<LimiterDecision>>> decisions = co_await attempt(decideEach(session, target, ids));
    if (decisions) {
        co_return decisions->first();
    }
    if (decisions.error().kind == ErrorKind::UnknownOutcome) {
        decisions.error().remedy =
            tr("Check whether the member %1 exists, or send that id again: it is only counted once.")
                .arg(previewText(ids.first()));
    }
    co_return fail(decisions.error());
}

const Script& admitScript()
{
    static const Script script("window/admit", {}, decisionText);
    return script;
}

} // namespace scoreline::limiters
