#pragma once

#include "models/limiters/kinds/quota.h"

// Each algorithm as a pure function of its stored state. Times are Unix milliseconds.

namespace scoreline::limiters {

/// `resetsAt` is infinite for a counter without a TTL.
Quota fixedWindowQuota(qint64 count, double resetsAt, const KnownRule& rule, double now);

/// The previous window counts by the share of it that is less than one window ago, rounded down.
Quota slidingCounterQuota(qint64 previous, qint64 current, double windowEnd, double width,
                          const KnownRule& rule, double now);

Quota tokenBucketQuota(double tokens, double refilledAt, bool refillsInSteps, const KnownRule& rule,
                       double now);

/// The theoretical arrival time is when the whole burst is available again.
Quota gcraQuota(double arrivalTime, const KnownRule& rule, double now);

/// `newest` are some or all of the requests that make up `used`, oldest first. `blockingAt` is the time of
/// the one that has to leave the window before a request is allowed.
Quota listedLogQuota(const QList<Member>& newest, const QHash<QByteArray, qint64>& weights, qint64 used,
                     double blockingAt, const KnownRule& rule, double now);

/// A limiter forgets a subject when its key expires, whatever the rule says.
void clearAtExpiry(Quota& quota, double expiresAt);

} // namespace scoreline::limiters
