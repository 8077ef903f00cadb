#pragma once

#include "models/keys/session/session.h"

// Writers of one key may disagree on the unit. Each request is then read in the unit of its own score.

namespace scoreline::limiters {

/// The units among s, ms, µs and ns other than `codec`. Empty unless `codec` is one of the four and `now` is
/// a plausible date in it.
QList<ScoreCodec> otherUnitsOf(ScoreCodec codec, double now);

/// The same time as a score of another unit.
double convertScore(double score, ScoreCodec from, ScoreCodec to);

struct RecordedRequests {
    /// Oldest first, with their scores in the key's unit.
    QList<Member> newest;
    qint64 total = 0;
};

/// The requests up to `end`, in any unit. Reads fewer than `maximum` if the members are very large.
Task<RecordedRequests> readRequests(Session& session, QByteArray key, ScoreCodec codec, double end,
                                    qint64 maximum);

} // namespace scoreline::limiters
