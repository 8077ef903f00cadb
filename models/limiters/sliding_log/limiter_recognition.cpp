#include "models/limiters/sliding_log/limiter_recognition.h"

#include "models/keys/facts/safety.h"

#include <QRegularExpression>

namespace scoreline::limiters {
namespace {

/// For clocks that differ, and for limiters that round their TTL up.
constexpr double slackSeconds = 5;

bool isOurRequestId(const Member& member)
{
    static const QRegularExpression id(QStringLiteral(R"(^%1[0-9a-f]{16}\z)").arg(requestIdPrefix));
    return QString::fromLatin1(member.name.left(64)).contains(id);
}

/// Each admitted request prunes what is older than the window, and sets a TTL of one window.
bool looksLimited(const KeyFacts& facts, double now, qint64 ttlMs, std::optional<double> width)
{
    const ScoreRange scores = *facts.finiteRange;
    if (!facts.codec.isTime()) {
        return width && scores.to <= now && scores.from > now - 2 * *width;
    }
    const double slack = slackSeconds * facts.codec.unitsPerSecond();
    const double keptFor = now - scores.to + facts.codec.lengthOf(Duration(std::chrono::milliseconds(ttlMs)));
    const double window = width.value_or(keptFor);
    // Each call prunes a limited number of members, so a backlog may extend into the previous window.
    return ttlMs >= 0 && scores.to <= now + slack && keptFor <= window + slack &&
           scores.width() <= 2 * window;
}

} // namespace

Task<KeyFacts> recognizeLimiter(Session& session, KeyFacts facts, std::optional<double> width)
{
    if (!needsDeclaring(Role::Window, facts) || !facts.finiteRange) {
        co_return facts;
    }
    const QList<Command> reads{Command("PTTL", facts.key), Command("ZRANGE", facts.key, 0, 0, "WITHSCORES"),
                               Command("ZRANGE", facts.key, -1, -1, "WITHSCORES")};
    const QList<Result<Reply>> replies = co_await session.client.callEach(reads);
    const QList<Member> ends = membersOf(co_await replies[1]) + membersOf(co_await replies[2]);
    const Result<double> now = session.clock.now(facts.codec);
    const qint64 ttl = replies[0] ? replies[0]->integer : -1;
    const bool isNamedOtherwise = facts.role == Role::Expiry || facts.role == Role::Index;
    if (!ends.isEmpty()) {
        facts.finiteRange = {ends.first().score, ends.last().score};
    }
    if (std::ranges::all_of(ends, isOurRequestId) ||
        (!isNamedOtherwise && now && looksLimited(facts, *now, ttl, width))) {
        facts.role = Role::Window;
        facts.roleSource = FactSource::Recognised;
    }
    co_return facts;
}

} // namespace scoreline::limiters
