#pragma once

#include "models/base/values/score_codec.h"

namespace scoreline::indexes {

/// What a record's field says that its member's score should be, in the index's unit.
struct FieldScore {
    [[nodiscard]] bool agreesWith(double listed) const;

    /// The score to write.
    double score = 0;
    /// The same before it was cut to a whole unit.
    double exact = 0;
    /// One step of the coarser of the field's unit and the index's. 0 for plain numbers.
    double tolerance = 0;
};

/// Reads a number or an ISO 8601 date. A number that is a date of this century in another unit is converted,
/// and with `wholeScores` cut to a whole unit. Any other number stands as it is.
std::optional<FieldScore> readFieldScore(const QByteArray& text, ScoreCodec codec, bool wholeScores);

/// A number or a string in a JSON object, as text. `a.b` leads into a nested object.
std::optional<QByteArray> jsonField(const QByteArray& document, const QByteArray& name);

/// The names that jsonField() finds in this document, two levels deep.
QList<QByteArray> jsonFieldNames(const QByteArray& document);

/// One step of the unit, as a length in it. No less than a microsecond; 0 for plain numbers.
double stepOf(ScoreCodec codec);

/// "to within 1 ms", or "exactly"
QString toleranceText(double tolerance, ScoreCodec codec);

} // namespace scoreline::indexes
