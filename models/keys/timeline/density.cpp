#include "models/keys/timeline/density.h"

#include "models/base/async/concurrent_task.h"
#include "models/keys/timeline/axis.h"

#include <cmath>
#include <numeric>

namespace scoreline::inline keys {
namespace {

constexpr qsizetype blockColumns = 12;
/// Above this total size, members are drawn as columns, which need no names.
constexpr qint64 maxBytesOfMarks = qint64{8} * 1024 * 1024;

enum Survey { Total, BelowRange, InRange, BelowColumns, AtMinusInfinity, AtInfinity, FirstBlock };

Command countBetween(const QByteArray& key, const Histogram& histogram, qsizetype from, qsizetype to)
{
    return Command("ZCOUNT", key, histogram.edges[from], exclusiveBound(histogram.edges[to]));
}

/// The earlier counts of the block that starts at `column`. Empty if they were not known.
QList<qint64> earlierBlock(const Density& previous, const Density& density, qsizetype column)
{
    const double start = density.firstColumn - previous.firstColumn + static_cast<double>(column);
    const bool isKnown = previous.step == density.step && start >= 0 &&
                         start < static_cast<double>(previous.histogram.counts.size());
    return isKnown ? previous.histogram.counts.mid(static_cast<qsizetype>(start), blockColumns)
                   : QList<qint64>();
}

Task<Density> fillColumns(Session& session, DensityRequest request, Density density, QList<Reply> blocks)
{
    QList<qint64>& counts = density.histogram.counts;
    QList<Command> reads;
    QList<qsizetype> readColumns;
    for (qsizetype block = 0; block < blocks.size(); ++block) {
        const qsizetype first = block * blockColumns;
        const QList<qint64> earlier = earlierBlock(request.previous, density, first);
        const bool isUnchanged =
            std::accumulate(earlier.begin(), earlier.end(), qint64{0}) == blocks[block].integer;
        if (isUnchanged && block != density.turn % blocks.size()) {
            std::copy(earlier.begin(), earlier.end(), counts.begin() + first);
            continue;
        }
        for (qsizetype column = first; column < first + blockColumns && blocks[block].integer > 0; ++column) {
            reads.append(countBetween(request.key, density.histogram, column, column + 1));
            readColumns.append(column);
        }
    }
    const QList<Reply> replies = co_await session.permissions.readAll(reads);
    for (qsizetype index = 0; index < replies.size(); ++index) {
        counts[readColumns[index]] = replies[index].integer;
    }
    co_return density;
}

} // namespace

qint64 Density::countBefore(double score) const
{
    qint64 count = histogram.below;
    for (qsizetype bin = 0; bin < histogram.counts.size(); ++bin) {
        count +=
            std::midpoint(histogram.edges[bin], histogram.edges[bin + 1]) < score ? histogram.counts[bin] : 0;
    }
    return count + std::ranges::count_if(marks, [&](const Member& mark) { return mark.score < score; });
}

Density emptyColumnsFor(const DensityRequest& request)
{
    Density density{.range = request.range, .turn = request.previous.turn + 1};
    density.step = roundStep(request.range.width() / request.columns, request.codec);
    const double firstBlock = std::floor(request.range.from / density.step / blockColumns);
    const double lastBlock = std::floor(request.range.to / density.step / blockColumns);
    density.firstColumn = firstBlock * blockColumns;
    density.histogram.counts.resize(static_cast<qsizetype>(lastBlock - firstBlock + 1) * blockColumns);
    for (qsizetype edge = 0; edge <= density.histogram.counts.size(); ++edge) {
        density.histogram.edges.append((density.firstColumn + static_cast<double>(edge)) * density.step);
    }
    return density;
}

Task<Density> readDensity(Session& session, DensityRequest request)
{
    const QByteArray& key = request.key;
    const ScoreRange range = request.range;
    Density density = emptyColumnsFor(request);
    QList<Command> survey{Command("ZCARD", key),
                          Command("ZCOUNT", key, "-inf", exclusiveBound(range.from)),
                          Command("ZCOUNT", key, range.from, range.to),
                          Command("ZCOUNT", key, "-inf", exclusiveBound(density.histogram.edges.first())),
                          Command("ZCOUNT", key, "-inf", "-inf"),
                          Command("ZCOUNT", key, "+inf", "+inf")};
    for (qsizetype column = 0; column < density.histogram.counts.size(); column += blockColumns) {
        survey.append(countBetween(key, density.histogram, column, column + blockColumns));
    }
    MemberSizes& sizes = session.sizes;
    const QList<QByteArray> marked(request.maxMarks > 0 ? 1 : 0, key);
    const Origin origin = co_await currentOrigin();
    ConcurrentTask<Done> measuring(sizes.measure(marked), origin);
    const QList<Reply> found = co_await session.permissions.readAll(survey);
    co_await measuring.join();
    const qint64 maxMarks = sizes.check(key) ? sizes.stepOf(key, request.maxMarks, maxBytesOfMarks) : 0;
    density.total = found[Total].integer;
    density.atMinusInfinity = found[AtMinusInfinity].integer;
    density.atInfinity = found[AtInfinity].integer;
    if (found[InRange].integer > maxMarks) {
        density.histogram.below = found[BelowColumns].integer;
        co_return co_await fillColumns(session, request, density, found.sliced(FirstBlock));
    }
    density.histogram = Histogram{.below = found[BelowRange].integer};
    if (found[InRange].integer > 0) {
        const Command read("ZRANGE", key, range.from, range.to, "BYSCORE", "LIMIT", 0, maxMarks,
                           "WITHSCORES");
        density.marks = membersOf(co_await sizes.read(read));
    }
    co_return density;
}

} // namespace scoreline::inline keys
