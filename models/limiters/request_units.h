#pragma once

#include "models/keys/session/session.h"

// Writers of one key may disagree on the unit. Each request is then read in the unit of its own score.

namespace scoreline::limiters {

/// Those of s, ms, µs and ns that `codec` is not. Empty unless it is one of them, and `now` is a date in it.
QList<ScoreCodec> otherUnitsOf(ScoreCodec codec, double now);

/// The same time as a score of another unit.
double convertScore(double score, ScoreCodec from, ScoreCodec to);

struct RecordedRequests {
    /// Oldest first, with their scores in the key's unit.
    QList<Member> newest;
    qint64 total = 0;
};

/// The requests up to `end`, of whatever unit. Of very large ones it reads fewer than `most`.
Task<RecordedRequests> readRequests(Session& session, QByteArray key, ScoreCodec codec, double end,
                                    qint64 most);

} // namespace scoreline::limiters
