#pragma once

#include "models/limiters/kinds/quota.h"
#include "models/limiters/subjects/subject_totals.h"

namespace scoreline::limiters {

/// Counts the requests in each key's window, or all of them if `rule` is not whole. `rule` is in the unit
/// `ruleCodec`. Each key is tried in `likelyCodec` first, and one with members outside its window in the
/// other units too. A key of another type gives nullopt.
Task<QList<std::optional<LimiterSubject>>> countRequests(Session& session, QList<QByteArray> keys,
                                                         KnownRule rule, ScoreCodec ruleCodec,
                                                         ScoreCodec likelyCodec);

} // namespace scoreline::limiters
