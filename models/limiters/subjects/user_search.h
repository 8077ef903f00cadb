#pragma once

#include "models/base/async/batch_work.h"
#include "models/limiters/subjects/user_id.h"
#include "models/limiters/subjects/user_limits.h"

namespace scoreline::limiters {

/// The user whom a subject stands for: `ann`, also if the limiter adds an endpoint to it.
QByteArray userIdOf(const PatternStore& patterns, const KeyFacts& facts);

/// Looks where each of these limiters would keep the user, without a scan. `examples` has one key of each.
Task<UserLimits> probeLimiters(Session& session, QByteArray id, QList<KeyFacts> examples);

/// The same, and then scans the keyspace for names that contain the id. Only reads. If the scan is denied or
/// stopped, the result says so.
Task<UserLimits> findUserLimits(Session& session, QByteArray id, QList<KeyFacts> examples,
                                ProgressControl control = {});

} // namespace scoreline::limiters
