#include "models/history/shape.h"

#include "models/keys/timeline/axis.h"

#include <cmath>
#include <numeric>

namespace scoreline::history {
namespace {
constexpr int maxColumns = 40;
} // namespace

qint64 Shape::members() const
{
    return std::accumulate(counts.begin(), counts.end(), outside);
}

std::optional<double> Shape::now() const
{
    return codec.isTime() ? std::optional(codec.scoreOf(time)) : std::nullopt;
}

QList<Command> shapeEndReads(const QByteArray& key, ScoreCodec codec)
{
    // A sentinel, such as 0 or the year 9999, would squeeze the real times into one column.
    const QByteArray floor = codec.isTime() ? "(1" : "(-inf";
    const QByteArray ceiling =
        codec.isTime() ? scoreText(codec.scoreOf(localNow() + std::chrono::years(100))) : "(+inf";
    return {Command("ZRANGE", key, floor, ceiling, "BYSCORE", "LIMIT", 0, 1, "WITHSCORES"),
            Command("ZRANGE", key, ceiling, floor, "BYSCORE", "REV", "LIMIT", 0, 1, "WITHSCORES")};
}

Shape emptyShape(Instant time, ScoreCodec codec, const Reply& lowest, const Reply& highest)
{
    Shape shape{.time = time, .codec = codec};
    const std::optional<double> from = lowest.at(1).score();
    const std::optional<double> to = highest.at(1).score();
    if (!from || !to || *to < *from) {
        return shape;
    }
    const double finest = std::max(codec.isTime() ? codec.unitsPerSecond() : 1e-9, std::abs(*to) * 1e-12);
    const double least = *to == *from && !codec.isTime() ? 1 : *to / maxColumns - *from / maxColumns;
    const double step = roundStep(std::max(least, finest), codec);
    const double start = std::floor(*from / step) * step;
    const double columns = std::floor((*to - start) / step) + 1;
    if (std::isfinite(start + columns * step) && columns >= 1 && columns <= 2 * maxColumns) {
        shape.start = start;
        shape.step = step;
        shape.counts.resize(static_cast<qsizetype>(columns));
    }
    return shape;
}

QList<Command> shapeCountReads(const QByteArray& key, const Shape& shape)
{
    QList<Command> reads{Command("ZCARD", key)};
    for (qsizetype column = 0; column < shape.counts.size(); ++column) {
        reads << Command("ZCOUNT", key, shape.edge(column), exclusiveBound(shape.edge(column + 1)));
    }
    if (const std::optional<double> now = shape.now()) {
        reads << Command("ZCOUNT", key, "-inf", shape.codec.maxScoreAtSameTime(*now));
    }
    return reads;
}

Result<Shape> countedShape(Shape shape, const QList<Result<Reply>>& replies)
{
    for (const Result<Reply>& reply : replies) {
        if (!reply) {
            return fail(reply.error());
        }
    }
    for (qsizetype column = 0; column < shape.counts.size(); ++column) {
        shape.counts[column] = replies[column + 1]->integer;
    }
    shape.outside = std::max<qint64>(replies.first()->integer - shape.members(), 0);
    shape.past = shape.now() ? replies.last()->integer : 0;
    return shape;
}

Task<Shape> readShape(Session& session, QByteArray key, ScoreCodec codec)
{
    const QList<Reply> ends = co_await session.sizes.readAll(shapeEndReads(key, codec));
    const Shape shape = emptyShape(session.clock.runningTime(), codec, ends[0], ends[1]);
    const QList<Result<Reply>> counts = co_await session.permissions.readEach(shapeCountReads(key, shape));
    co_return countedShape(shape, counts);
}

} // namespace scoreline::history
