#include "models/limiters/subjects/quota_reading.h"

#include "models/limiters/kinds/counter_reading.h"
#include "models/limiters/kinds/limiter_names.h"
#include "models/limiters/sliding_log/request_units.h"
#include "models/limiters/sliding_log/rule_hints.h"

namespace scoreline::limiters {
namespace {

/// False if reading the key again could only confirm that it is a plain sorted set, or may become one.
bool needsLookup(const Session& session, const QByteArray& key, const Result<KeyFacts>& described)
{
    if (!described) {
        return described.error().kind == ErrorKind::WrongType;
    }
    const Declaration declared{session.patterns.lookUp(key)};
    const auto now = static_cast<double>(session.clock.runningMilliseconds());
    return described->limiter || redissonAddressOf(key) ||
           (described->members == 0 && recognizeLayout(key, {}, declared, now));
}

Task<std::optional<KeyFacts>> findLimiter(Session& session, QByteArray key, Result<KeyFacts> described)
{
    std::optional<KeyFacts> found;
    if (!needsLookup(session, key, described)) {
        co_return found;
    }
    const std::optional<LimiterAddress> earlier = described ? described->limiter : std::nullopt;
    LimiterReader reader(session);
    const QList<QByteArray> keys{key};
    const QByteArray expectedType = earlier ? earlier->layout.type() : QByteArray();
    const QList<KeyReading> readings = co_await reader.read(keys, expectedType);
    KeyReading reading = readings.first();
    if (!reading.address) {
        co_await reading.quota;
    }
    // A key that has expired says less than it did before.
    if (earlier && reading.type.isEmpty()) {
        reading.address = earlier;
    }
    if (!reading.address) {
        co_return found;
    }
    found = factsOfReading(session, reading);
    if (found->isSortedSet && described) {
        KeyFacts ofSet = *described;
        ofSet.limiter = found->limiter;
        ofSet.role = found->role;
        ofSet.roleSource = found->roleSource;
        ofSet.codec = found->codec;
        KnownRule::of(found->pattern).applyTo(ofSet.pattern);
        ofSet.pattern.fillFrom(found->pattern);
        found = ofSet;
    }
    if (reading.neverExpires && !isNamedAsLimiter(*found)) {
        found->role.reset();
    }
    co_return found;
}

Task<Quota> readLogWithoutRule(Session& session, KeyFacts facts, qint64 maxRequests)
{
    const double now = co_await session.clock.now(facts.codec);
    const QList<Command> reads{Command("ZCARD", facts.key), Command("PTTL", facts.key)};
    const QList<Result<Reply>> replies = co_await session.permissions.readEach(reads);
    const Reply stored = co_await replies[0];
    LimiterStatus log{.usage = {.now = now, .used = stored.integer}};
    if (maxRequests > 0) {
        const RecordedRequests listed =
            co_await readRequests(session, facts.key, facts.codec, now, maxRequests);
        log.requests = listed.newest;
    }
    if (replies[1] && replies[1]->integer >= 0) {
        log.timeToLive = std::chrono::milliseconds(replies[1]->integer);
    }
    log.neverExpires = replies[1] && replies[1]->integer == -1;
    Quota quota{.used = stored.integer, .exists = stored.integer > 0, .log = log};
    quota.nextAllowed = quota.exists ? std::nullopt : std::optional(now);
    if (log.timeToLive && facts.codec.isTime()) {
        quota.clearsAt = now + facts.codec.lengthOf(*log.timeToLive);
    }
    co_return quota;
}

Task<Quota> readLogWithRule(Session& session, KeyFacts facts, qint64 maxRequests)
{
    const LimiterRule rule =
        co_await LimiterRule::make(*facts.pattern.limit, *facts.pattern.window, facts.codec);
    const LimiterStatus log = co_await readLimiter(session, facts, rule, maxRequests);
    co_return Quota{.used = log.usage.used,
                    .capacity = rule.limit,
                    .nextAllowed = log.usage.nextSlot(facts.codec),
                    .exists = log.stale + log.usage.used + log.ahead > 0,
                    .log = log};
}

} // namespace

KeyFacts factsOfSubject(const Session& session, const LimiterAddress& address, const QByteArray& key)
{
    const LimiterLayout& layout = address.layout;
    KeyFacts facts{.key = key,
                   .role = Role::Window,
                   .unitSource = FactSource::Recognised,
                   .pattern = session.patterns.lookUp(key),
                   .limiter = address,
                   .isSortedSet = layout.type() == "zset"};
    Pattern& pattern = facts.pattern;
    if (pattern.role == Role::Window || pattern.algorithm) {
        facts.roleSource = FactSource::Declared;
    } else if (!layout.library.isEmpty()) {
        facts.roleSource = FactSource::Recognised;
    }
    if (!layout.library.isEmpty()) {
        pattern.library = Library{.name = layout.library};
    }
    ruleOf(layout, KnownRule::of(pattern)).applyTo(pattern);
    return facts;
}

KeyFacts factsOfReading(const Session& session, const KeyReading& reading)
{
    KeyFacts facts = factsOfSubject(session, *reading.address, reading.key);
    facts.members = reading.type.isEmpty() ? 0 : 1;
    return facts;
}

bool isNamedAsLimiter(const KeyFacts& facts)
{
    return !facts.roleIsGuess() || facts.pattern.limit || !facts.limiter || mayBeLimiterKey(facts.key);
}

Task<std::optional<KeyFacts>> lookUpLimiter(Session& session, QByteArray key, Result<KeyFacts> described)
{
    const std::optional<KeyFacts> found = co_await findLimiter(session, key, described);
    const bool isPlausible =
        found && found->role && (isNamedAsLimiter(*found) || found->limiter->layout.type() != "list");
    co_return isPlausible ? found : std::nullopt;
}

Task<KeyFacts> describeLimiterKey(Session& session, QByteArray key)
{
    const Result<KeyFacts> described = co_await attempt(describeKey(session, key));
    std::optional<KeyFacts> found = co_await findLimiter(session, key, described);
    if (found) {
        found->role = Role::Window;
        co_return *found;
    }
    if (!described && described.error().kind == ErrorKind::WrongType) {
        if (const std::optional<Algorithm> declared = session.patterns.lookUp(key).algorithm) {
            co_return unexpectedContent(key, *declared);
        }
        Error problem = described.error();
        problem.remedy = tr("It is no counter, bucket or list of times either. Choose a rate limiter's key.");
        co_return fail(problem);
    }
    co_return described;
}

Algorithm algorithmOf(const KeyFacts& facts)
{
    return facts.limiter ? facts.limiter->layout.algorithm : Algorithm::SlidingLog;
}

QByteArray subjectOf(const PatternStore& patterns, const KeyFacts& facts)
{
    return facts.limiter ? facts.limiter->subject : subjectName(facts.key, subjectGlobOf(patterns, facts));
}

Task<Quota> readQuota(Session& session, KeyFacts facts, qint64 maxRequests)
{
    const KnownRule rule = KnownRule::of(facts.pattern);
    co_await rule.check(facts.codec);
    if (facts.limiter) {
        co_return co_await readStoredQuota(session, *facts.limiter, rule, maxRequests);
    }
    const auto read = rule.limit && rule.window ? readLogWithRule : readLogWithoutRule;
    Quota quota = co_await read(session, facts, maxRequests);
    quota.key = facts.key;
    quota.codec = facts.codec;
    quota.now = quota.log->usage.now;
    quota.timeToLive = quota.log->timeToLive;
    quota.neverExpires = quota.log->neverExpires;
    co_return quota;
}

} // namespace scoreline::limiters
