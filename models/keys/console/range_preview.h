#pragma once

#include "models/keys/console/range_query.h"
#include "models/keys/session/session.h"

namespace scoreline::inline keys {

/// What a command would touch if it were sent now.
struct RangePreview {
    /// "your command would remove req:a"
    [[nodiscard]] QString text() const;

    RangeQuery::Effect effect = RangeQuery::Effect::Returns;
    qint64 count = 0;
    /// In the command's order. Empty if there are more than a few.
    QList<QByteArray> names;
    /// The typed scores, or else those from the first member to the last. nullopt if there are neither.
    std::optional<ScoreRange> scores;
};

/// nullopt unless the line is one command on a range, with both of its ends.
std::optional<RangeQuery> typedRangeIn(const QString& line);

/// Two round trips of reads, whose cost does not depend on the size of the range.
Task<RangePreview> previewRange(Session& session, RangeQuery query);

} // namespace scoreline::inline keys
