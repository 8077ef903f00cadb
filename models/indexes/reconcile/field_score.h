#pragma once

#include "models/base/values/score_codec.h"

namespace scoreline::indexes {

/// The score that a member should have according to its record's field, in the index's unit.
struct FieldScore {
    [[nodiscard]] bool agreesWith(double indexScore) const;

    /// The score to write.
    double score = 0;
    /// The score before truncation to a whole unit.
    double exact = 0;
    /// One step of the coarser of the field's unit and the index's. 0 for plain numbers.
    double tolerance = 0;
};

/// Parses a number or an ISO 8601 date. A timestamp of this century in another unit is converted, and with
/// `wholeScores` truncated to a whole unit. Any other number is used as it is.
std::optional<FieldScore> readFieldScore(const QByteArray& text, ScoreCodec codec, bool wholeScores);

/// A number or a string in a JSON object, as text. `a.b` refers to a nested object.
std::optional<QByteArray> jsonField(const QByteArray& document, const QByteArray& name);

/// The names that jsonField() finds in this document, two levels deep.
QList<QByteArray> jsonFieldNames(const QByteArray& document);

/// The unit's resolution, as a score difference. At least a microsecond; 0 for plain numbers.
double stepOf(ScoreCodec codec);

/// "to within 1 ms", or "exactly"
QString toleranceText(double tolerance, ScoreCodec codec);

} // namespace scoreline::indexes
