#include "models/keys/timeline/histogram.h"

#include "models/base/values/number_text.h"

#include <cmath>

namespace scoreline::inline keys {

QList<double> evenEdges(ScoreRange range, int bins)
{
    Q_ASSERT(bins > 0 && range.from <= range.to);
    // Dividing first keeps the widest ranges from overflowing.
    const double width =
        std::isfinite(range.width()) ? range.width() / bins : range.to / bins - range.from / bins;
    QList<double> edges{range.from};
    for (int edge = 1; edge < bins; ++edge) {
        edges.append(std::clamp(std::fma(width, edge, range.from), edges.last(), range.to));
    }
    return edges << range.to;
}

Task<Histogram> readHistogram(Session& session, QByteArray key, ScoreRange range, int bins)
{
    if (bins < 1 || bins > maxBins) {
        co_return fail(ErrorKind::BadInput, tr("The number of bins is out of range."),
                       tr("Use a number from 1 to %1.").arg(countText(maxBins)));
    }
    if (!std::isfinite(range.from) || !std::isfinite(range.to) || range.from > range.to) {
        co_return fail(ErrorKind::BadInput, tr("The range is infinite, or ends before it starts."),
                       tr("Give a finite start and end, the earlier one first."));
    }
    Histogram histogram{.edges = evenEdges(range, bins)};
    QList<Command> reads{Command("ZCOUNT", key, "-inf", exclusiveBound(range.from)),
                         Command("ZCOUNT", key, exclusiveBound(range.to), "+inf")};
    for (int bin = 0; bin < bins; ++bin) {
        const double end = histogram.edges[bin + 1];
        reads.append(Command("ZCOUNT", key, histogram.edges[bin],
                             bin + 1 == bins ? scoreText(end) : exclusiveBound(end)));
    }
    const QList<Reply> replies = co_await session.permissions.readAll(std::move(reads));
    Q_ASSERT(replies.size() == bins + 2);
    histogram.below = replies[0].integer;
    histogram.above = replies[1].integer;
    for (qsizetype index = 2; index < replies.size(); ++index) {
        histogram.counts.append(replies[index].integer);
    }
    co_return histogram;
}

} // namespace scoreline::inline keys
