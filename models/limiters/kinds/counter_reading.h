#pragma once

#include "models/limiters/kinds/quota.h"
#include "models/limiters/kinds/stored_values.h"

#include <span>

// The limiters whose state is one or two numbers: counters, buckets and GCRA.

namespace scoreline::limiters {

/// The number in the name of the window's key, or 0 if its name has none.
qint64 windowNumberAt(const LimiterLayout& layout, double now);

/// The keys that hold a subject's state at this moment: the current window's, and the previous window's if
/// that may count.
QList<QByteArray> counterKeysOf(const LimiterAddress& address, double now);

/// `keys` are those of counterKeysOf(), and `values` theirs. `now` may be set manually, and `runningNow` is
/// not.
Result<Quota> counterQuotaOf(const LimiterLayout& layout, const KnownRule& rule,
                             std::span<const QByteArray> keys, std::span<const Result<StoredValue>> values,
                             double now, double runningNow);

/// The error for a key that does not hold what its limiter stores.
Failure unexpectedContent(const QByteArray& key, Algorithm algorithm);

} // namespace scoreline::limiters
