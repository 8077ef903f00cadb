#pragma once

#include "models/limiters/kinds/quota.h"

// Redisson's RRateLimiter keeps its rule in the hash NAME, each acquisition in the sorted set
// `{NAME}:permits`, and the permits that are left in `{NAME}:value`.

namespace scoreline::limiters {

QByteArray redissonValueKeyOf(const QByteArray& permitsKey);

/// Adds the rule from the limiter's hash. nullopt if there is no such hash.
Task<std::optional<LimiterAddress>> withRedissonRule(Session& session, LimiterAddress address);

/// Each member counts for its number of permits. Lists at most `maxRequests`.
Task<Quota> readRedissonPermits(Session& session, QByteArray key, KnownRule rule, qint64 maxRequests);

} // namespace scoreline::limiters
