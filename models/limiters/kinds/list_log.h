#pragma once

#include "models/limiters/kinds/quota.h"

namespace scoreline::limiters {

/// Reads a sliding log that is a list of times, with the newest at either end. Lists at most `maxRequests`.
Task<Quota> readListLog(Session& session, QByteArray key, KnownRule rule, qint64 maxRequests);

} // namespace scoreline::limiters
