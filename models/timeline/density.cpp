#include "models/timeline/density.h"

#include "models/timeline/axis.h"

#include <cmath>

namespace scoreline {

qint64 Density::countBefore(double score) const
{
    qint64 count = histogram.below;
    for (qsizetype bin = 0; bin < histogram.counts.size(); ++bin) {
        count +=
            std::midpoint(histogram.edges[bin], histogram.edges[bin + 1]) < score ? histogram.counts[bin] : 0;
    }
    return count +
           std::count_if(marks.begin(), marks.end(), [&](const Member& mark) { return mark.score < score; });
}

Task<Density> readDensity(Session& session, DensityRequest request)
{
    const QByteArray& key = request.key;
    const double step = roundStep(request.range.width() / request.columns, request.codec);
    const double from = std::floor(request.range.from / step) * step;
    const double to = std::ceil(request.range.to / step) * step;
    const QList<Command> survey{
        Command("ZCARD", key),
        Command("ZCOUNT", key, "-inf", exclusiveBound(from)),
        Command("ZCOUNT", key, from, to),
        Command("ZCOUNT", key, "-inf", "-inf"),
        Command("ZCOUNT", key, "+inf", "+inf"),
        Command("ZRANGE", key, from, to, "BYSCORE", "LIMIT", 0, 1, "WITHSCORES"),
        Command("ZRANGE", key, to, from, "BYSCORE", "REV", "LIMIT", 0, 1, "WITHSCORES")};
    const QList<Reply> found = co_await session.client.callAll(survey);
    Density density{.range = request.range,
                    .total = found[0].integer,
                    .histogram = {.below = found[1].integer},
                    .atMinusInfinity = found[3].integer,
                    .atInfinity = found[4].integer};
    const qint64 inside = found[2].integer;
    if (inside == 0) {
        co_return density;
    }
    if (inside <= request.mostMarks) {
        const Command read("ZRANGE", key, from, to, "BYSCORE", "LIMIT", 0, request.mostMarks, "WITHSCORES");
        density.marks = membersOf(co_await session.client.call(read));
        co_return density;
    }
    // Only the columns between the first member and the last are worth counting.
    const double first = std::floor(found[5].at(1).score().value_or(from) / step);
    const double last = std::floor(found[6].at(1).score().value_or(to) / step);
    const int bins = static_cast<int>(std::clamp<double>(last - first + 1, 1, maxBins));
    const ScoreRange filled{first * step, (first + bins) * step};
    density.histogram = co_await readHistogram(session, key, filled, bins);
    co_return density;
}

} // namespace scoreline
