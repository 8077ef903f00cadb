#pragma once

#include "models/keys/patterns/limiter_address.h"
#include "models/limiters/kinds/stored_values.h"

namespace scoreline::limiters {

/// What is declared about a key, and the glob that declares it. Both may be empty.
struct Declaration {
    Pattern pattern;
    QByteArray glob;
};

/// The limiter that could have stored this value under this name. For a key that does not exist, the name or
/// the declaration must settle it. `now` is the running time in Unix milliseconds.
std::optional<LimiterAddress> recognizeLayout(const QByteArray& key, const StoredValue& value,
                                              const Declaration& declared, double now);

/// GCRA's theoretical arrival time, in Unix milliseconds.
std::optional<double> arrivalTimeIn(const StoredValue& value);

/// Whether the window number of this key of Upstash's is kept long enough to serve as a previous window.
bool outlivesNextWindow(const StoredValue& value, double windowEnd, double width);

} // namespace scoreline::limiters
