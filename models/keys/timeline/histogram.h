#pragma once

#include "models/keys/session/session.h"

namespace scoreline::inline keys {

inline constexpr int maxBins = 10'000;

struct Histogram {
    /// One more than the counts. Bin i is [edges[i], edges[i + 1]), and the last bin is closed.
    QList<double> edges;
    QList<qint64> counts;
    qint64 below = 0;
    qint64 above = 0;
};

/// Edges that never decrease, from exactly `range.from` to exactly `range.to`.
QList<double> evenEdges(ScoreRange range, int bins);

/// Counts with one pipelined ZCOUNT for each bin, so that no member is read.
Task<Histogram> readHistogram(Session& session, QByteArray key, ScoreRange range, int bins);

} // namespace scoreline::inline keys
