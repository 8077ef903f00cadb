#include "models/limiters/sliding_log/request_units.h"

#include "models/keys/patterns/unit_guess.h"

#include <cmath>

namespace scoreline::limiters {
namespace {

double startOfYear(int year, ScoreCodec codec)
{
    return codec.scoreOf(std::chrono::sys_days(std::chrono::year(year) / 1 / 1));
}

struct UnitRange {
    ScoreCodec codec;
    ScoreRange scores;
};

/// A score that is not a date in any other unit is read in the key's own unit.
QList<UnitRange> rangesUpTo(double end, ScoreCodec codec)
{
    QList<UnitRange> ranges;
    double ownFrom = -std::numeric_limits<double>::max();
    for (const ScoreCodec other : otherUnitsOf(codec, end)) {
        const double from = startOfYear(2000, other);
        const double to = convertScore(end, codec, other);
        ranges.append({other, {from, to}});
        if (from < end) {
            ranges.append({codec, {ownFrom, std::nextafter(from, 0)}});
            ownFrom = startOfYear(2100, other);
        }
    }
    return ranges << UnitRange{codec, {ownFrom, end}};
}

} // namespace

QList<ScoreCodec> otherUnitsOf(ScoreCodec codec, double now)
{
    QList<ScoreCodec> others{ScoreCodec(Unit::Seconds), ScoreCodec(Unit::Milliseconds),
                             ScoreCodec(Unit::Microseconds), ScoreCodec(Unit::Nanoseconds)};
    return others.removeOne(codec) && isDateOfThisCentury(now, codec) ? others : QList<ScoreCodec>();
}

double convertScore(double score, ScoreCodec from, ScoreCodec to)
{
    if (from == to) {
        return score;
    }
    // The factor is a whole number either way, so a whole score stays exact.
    return to.unitsPerSecond() > from.unitsPerSecond()
               ? score * (to.unitsPerSecond() / from.unitsPerSecond())
               : score / (from.unitsPerSecond() / to.unitsPerSecond());
}

Task<RecordedRequests> readRequests(Session& session, QByteArray key, ScoreCodec codec, double end,
                                    qint64 maximum)
{
    MemberSizes& sizes = session.sizes;
    const QList<QByteArray> keys{key};
    co_await sizes.measure(keys);
    maximum = sizes.fitting(key, maximum);
    const QList<UnitRange> ranges = rangesUpTo(end, codec);
    QList<Command> reads;
    for (const auto& [unit, scores] : ranges) {
        reads << Command("ZCOUNT", key, scores.from, scores.to)
              << Command("ZRANGE", key, scores.to, scores.from, "BYSCORE", "REV", "LIMIT", 0, maximum,
                         "WITHSCORES");
    }
    const QList<Reply> replies = co_await sizes.readAll(reads);
    RecordedRequests requests;
    for (qsizetype index = 0; index < ranges.size(); ++index) {
        requests.total += replies[2 * index].integer;
        for (const Member& request : membersOf(replies[(2 * index) + 1])) {
            requests.newest.prepend({request.name, convertScore(request.score, ranges[index].codec, codec)});
        }
    }
    std::stable_sort(requests.newest.begin(), requests.newest.end(),
                     [](const Member& a, const Member& b) { return a.score < b.score; });
    requests.newest.remove(0, std::max<qint64>(requests.newest.size() - maximum, 0));
    co_return requests;
}

} // namespace scoreline::limiters
