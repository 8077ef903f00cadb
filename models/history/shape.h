#pragma once

#include "models/base/values/score_codec.h"
#include "models/keys/session/session.h"
#include "models/server/redis/command.h"

namespace scoreline::history {

/// A coarse histogram of a set's scores at one moment, with round column edges.
struct Shape {
    [[nodiscard]] double edge(qsizetype column) const { return start + step * static_cast<double>(column); }
    [[nodiscard]] ScoreRange range() const { return {start, edge(counts.size())}; }
    [[nodiscard]] qint64 members() const;
    /// `time` as a score. `nullopt` if the scores are not timestamps.
    [[nodiscard]] std::optional<double> now() const;

    bool operator==(const Shape&) const = default;

    Instant time;
    ScoreCodec codec;
    double start = 0;
    double step = 1;
    /// Column i is [edge(i), edge(i + 1)).
    QList<qint64> counts;
    /// Infinite scores and sentinels.
    qint64 outside = 0;
    /// Members scored at or before `time`. 0 if the scores are not timestamps.
    qint64 past = 0;
};

/// Commands that read the lowest and the highest score to include.
QList<Command> shapeEndReads(const QByteArray& key, ScoreCodec codec);
/// Lays out empty columns from the replies to shapeEndReads().
Shape emptyShape(Instant time, ScoreCodec codec, const Reply& lowest, const Reply& highest);
QList<Command> shapeCountReads(const QByteArray& key, const Shape& shape);
/// Fills in the counts from the replies to shapeCountReads().
Result<Shape> countedShape(Shape shape, const QList<Result<Reply>>& replies);

/// The set as it is now, in two round trips.
Task<Shape> readShape(Session& session, QByteArray key, ScoreCodec codec);

} // namespace scoreline::history
