#pragma once

#include "models/keys/timeline/histogram.h"

namespace scoreline::inline keys {

/// The distribution of members over a score range, built from a bounded number of counts.
struct Density {
    /// How many members lie before this score, to the nearest column.
    [[nodiscard]] qint64 countBefore(double score) const;

    /// The range that was asked for. The columns reach a little further.
    ScoreRange range;
    qint64 total = 0;
    /// Either the columns or the marks are filled. `below` counts what lies before both.
    Histogram histogram;
    QList<Member> marks;
    qint64 atMinusInfinity = 0;
    qint64 atInfinity = 0;
    /// Column i starts at (firstColumn + i) * step.
    double step = 0;
    double firstColumn = 0;
    /// How many reads came before this one.
    qint64 turn = 0;
};

struct DensityRequest {
    QByteArray key;
    ScoreCodec codec;
    ScoreRange range;
    /// At most about this many columns. Their edges are round numbers, so they stay put during a pan.
    int columns = 200;
    /// If the range has at most this many members, they are read individually.
    qint64 maxMarks = 0;
    /// The previous result for the same key, whose columns are reused where they are still valid.
    Density previous;
};

Density emptyColumnsFor(const DensityRequest& request);

/// Two round trips. The first counts blocks of columns. The second counts the columns of blocks that are new
/// or whose total changed, and of one more block in rotation, to catch members that moved within a block.
Task<Density> readDensity(Session& session, DensityRequest request);

} // namespace scoreline::inline keys
