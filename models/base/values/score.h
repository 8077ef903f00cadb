#pragma once

#include <QByteArray>

#include <limits>
#include <optional>

namespace scoreline::inline base {

inline constexpr double infiniteScore = std::numeric_limits<double>::infinity();

/// Both ends are inclusive.
struct ScoreRange {
    double from = -infiniteScore;
    double to = infiniteScore;

    [[nodiscard]] double width() const { return to - from; }
    [[nodiscard]] bool contains(double score) const { return score >= from && score <= to; }
    bool operator==(const ScoreRange&) const = default;
};

/// The shortest text that parses back to the same double, with an exponent only for extreme values.
QByteArray scoreText(double score);
/// The same as an exclusive bound of a Redis range: `(5`.
QByteArray exclusiveBound(double score);
/// A decimal number, `inf` or `-inf`. Never NaN.
std::optional<double> parseScore(QByteArrayView text);

/// The score of a range's end, `5` or `(5`.
std::optional<double> scoreOfBound(const QByteArray& bound);

} // namespace scoreline::inline base
