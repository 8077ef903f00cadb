#pragma once

#include "models/keys/timeline/histogram.h"

namespace scoreline::inline keys {

/// A picture of one part of a set, made from a bounded number of counts.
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
    /// How many pictures came before this one.
    qint64 turn = 0;
};

struct DensityRequest {
    QByteArray key;
    ScoreCodec codec;
    ScoreRange range;
    /// At most about this many columns. Their edges are round, so they stand still while the view moves.
    int columns = 200;
    /// If the range holds no more members than this, they are read themselves.
    qint64 mostMarks = 0;
    /// The last picture of the same key, whose columns are used again where they still hold.
    Density previous;
};

/// Two round trips. The first counts blocks of columns. The second counts the columns of the blocks that are
/// new or whose total has changed, and of one more in turn, which catches members that moved within their
/// block.
Task<Density> readDensity(Session& session, DensityRequest request);

} // namespace scoreline::inline keys
