#include "models/health/capacity/capacity_reading.h"

#include "models/health/capacity/plan.h"

namespace scoreline::health {
namespace {

constexpr qint64 placesSampled = 4;
constexpr qint64 membersAtEachPlace = 10;

enum class Scores { Arrivals, Deadlines, Other };

Scores scoresOf(const KeyFacts& facts)
{
    const std::optional<Meaning> meaning = facts.meaning();
    if (meaning == Meaning::Due || meaning == Meaning::Expiry || meaning == Meaning::Purge ||
        (!meaning && (facts.role == Role::Queue || facts.role == Role::Expiry))) {
        return Scores::Deadlines;
    }
    const bool isArrival = meaning == Meaning::Request || meaning == Meaning::Recorded ||
                           meaning == Meaning::Finished || meaning == Meaning::Delivered ||
                           (!meaning && (facts.role == Role::Index || facts.role == Role::Window));
    return isArrival ? Scores::Arrivals : Scores::Other;
}

/// An hour, or less if cleanup may have removed older members.
Duration recentPastOf(const KeyFacts& facts, double now)
{
    Duration length = std::min<Duration>(
        1h, durationOf(std::max(now - facts.extent->from, 0.0) / facts.codec.unitsPerSecond()));
    if (const Duration* window = facts.pattern.window ? get_if<Duration>(&*facts.pattern.window) : nullptr) {
        length = std::min(length, *window);
    }
    return length;
}

/// An hour, or less for an expiration index with shorter lifetimes, whose later deadlines do not exist yet.
Duration nearFutureOf(const KeyFacts& facts, double now)
{
    const Duration reach = durationOf(std::max(facts.extent->to - now, 0.0) / facts.codec.unitsPerSecond());
    return facts.role == Role::Expiry ? std::clamp<Duration>(reach, 1min, 1h) : Duration(1h);
}

std::optional<double> bytesPerMemberIn(const QList<Result<Reply>>& pages)
{
    qint64 bytes = 0;
    qint64 strings = 0;
    for (const Result<Reply>& page : pages) {
        if (page) {
            bytes += page->byteCount();
            strings += page->size();
        }
    }
    return strings > 0 ? std::optional(2.0 * static_cast<double>(bytes) / static_cast<double>(strings))
                       : std::nullopt;
}

/// The reads for one key, and what their replies mean.
struct CapacityQuery {
    CapacityQuery(Session& session, const KeyFacts& facts)
    {
        const qint64 run = session.sizes.fitting(facts.key, membersAtEachPlace, maxBatchBytes);
        for (qint64 place = 0; place < placesSampled; ++place) {
            const qint64 rank = facts.members * ((2 * place) + 1) / (2 * placesSampled);
            reads << Command("ZRANGE", facts.key, rank, rank + run - 1, "WITHSCORES");
        }
        const Result<double> now = session.clock.now(facts.codec);
        scores = now && facts.codec.isTime() && facts.extent ? scoresOf(facts) : Scores::Other;
        if (scores == Scores::Arrivals) {
            length = recentPastOf(facts, *now);
            reads << Command("ZCOUNT", facts.key, exclusiveBound(*now - facts.codec.lengthOf(length)), *now);
        } else if (scores == Scores::Deadlines) {
            length = nearFutureOf(facts, *now);
            reads << Command("ZCOUNT", facts.key, exclusiveBound(*now), *now + facts.codec.lengthOf(length))
                  << Command("ZCOUNT", facts.key, "-inf", *now);
        }
    }

    [[nodiscard]] CapacityReading readingFrom(const QList<Result<Reply>>& replies) const
    {
        CapacityReading reading{.replyBytesPerMember = bytesPerMemberIn(replies.first(placesSampled))};
        for (const Result<Reply>& page : replies.first(placesSampled)) {
            reading.membersSampled += page ? page->size() / 2 : 0;
        }
        if (scores != Scores::Other && replies[placesSampled] && length >= 1s) {
            (scores == Scores::Arrivals ? reading.arrivals : reading.comingDue) =
                MemberFlow{replies[placesSampled]->integer, length};
        }
        if (scores == Scores::Deadlines && replies[placesSampled + 1]) {
            reading.overdue = replies[placesSampled + 1]->integer;
        }
        return reading;
    }

    QList<Command> reads;
    Scores scores = Scores::Other;
    Duration length = 1h;
};

} // namespace

std::optional<ServerMemory> memoryIn(const InfoFields& info)
{
    if (!info.contains("used_memory") || !info.contains("maxmemory")) {
        return std::nullopt;
    }
    return ServerMemory{info["used_memory"].toLongLong(), info["maxmemory"].toLongLong(),
                        QString::fromLatin1(info["maxmemory_policy"])};
}

Task<CapacityReading> readCapacity(Session& session, KeyFacts facts, bool asksInfo)
{
    const CapacityQuery query(session, facts);
    QList<Command> reads = query.reads;
    if (asksInfo) {
        reads << Command("INFO", "memory").routedBy(facts.key);
    }
    const QList<Result<Reply>> replies = co_await session.sizes.readEach(reads);
    CapacityReading reading = query.readingFrom(replies);
    reading.isInfoDenied = !asksInfo || (!replies.last() && replies.last().error().isDenied());
    if (asksInfo && replies.last()) {
        reading.memory = memoryIn(infoFieldsOf(replies.last()->bytes));
    }
    co_return reading;
}

Task<QList<CapacityReading>> readCapacities(Session& session, QList<KeyFacts> keys)
{
    QList<CapacityQuery> queries;
    QList<Command> reads;
    for (const KeyFacts& facts : std::as_const(keys)) {
        reads += queries.emplaceBack(session, facts).reads;
    }
    const QList<Result<Reply>> replies = co_await session.sizes.readEach(reads);
    QList<CapacityReading> readings;
    qsizetype first = 0;
    for (const CapacityQuery& query : std::as_const(queries)) {
        readings.append(query.readingFrom(replies.mid(first, query.reads.size())));
        first += query.reads.size();
    }
    co_return readings;
}

} // namespace scoreline::health
