#pragma once

#include "models/timeline/histogram.h"

namespace scoreline {

struct DensityRequest {
    QByteArray key;
    ScoreCodec codec;
    ScoreRange range;
    /// At most about this many columns. Their edges are round, so they stand still while the view moves.
    int columns = 200;
    /// If the range holds no more members than this, they are read themselves.
    qint64 mostMarks = 0;
};

/// A picture of one part of a set, made from a bounded number of counts.
struct Density {
    /// How many members lie before this score, to the nearest column.
    [[nodiscard]] qint64 countBefore(double score) const;

    /// The range that was asked for.
    ScoreRange range;
    qint64 total = 0;
    /// Either the columns or the marks are filled. `below` counts what lies before both.
    Histogram histogram;
    QList<Member> marks;
    qint64 atMinusInfinity = 0;
    qint64 atInfinity = 0;
};

/// Two round trips.
Task<Density> readDensity(Session& session, DensityRequest request);

} // namespace scoreline
