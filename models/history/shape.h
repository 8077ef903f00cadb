#pragma once

#include "models/base/values/score_codec.h"
#include "models/keys/session/session.h"
#include "models/server/redis/command.h"

namespace scoreline::history {

/// A set's timeline at one moment, as a few columns with round edges.
struct Shape {
    [[nodiscard]] double edge(qsizetype column) const { return start + step * static_cast<double>(column); }
    [[nodiscard]] ScoreRange range() const { return {start, edge(counts.size())}; }
    [[nodiscard]] qint64 members() const;
    /// That moment as a score. Nothing if the scores are no times.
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
    /// Members whose score was not after that moment. 0 if the scores are no times.
    qint64 past = 0;
};

/// Asks for the lowest and the highest score that a shape spans.
QList<Command> shapeEndReads(const QByteArray& key, ScoreCodec codec);
/// Columns for the answers to shapeEndReads(), with nothing counted yet.
Shape emptyShape(Instant time, ScoreCodec codec, const Reply& lowest, const Reply& highest);
QList<Command> shapeCountReads(const QByteArray& key, const Shape& shape);
/// Takes the answers to shapeCountReads().
Result<Shape> countedShape(Shape shape, const QList<Result<Reply>>& replies);

/// The set as it is now, in two round trips.
Task<Shape> readShape(Session& session, QByteArray key, ScoreCodec codec);

} // namespace scoreline::history
