#pragma once

#include "models/session/session.h"

namespace scoreline {

/// MEMORY USAGE looks at this many members. It is exact for a set no larger, and an estimate beyond.
inline constexpr qint64 membersSampledForMemory = 2000;

struct Sample {
    [[nodiscard]] bool bytesAreEstimate() const { return members > membersSampledForMemory; }

    Instant time;
    qint64 members = 0;
    /// Nothing if the user may not run MEMORY USAGE.
    std::optional<qint64> bytes;
    /// When the next sample was meant to follow. A longer wait is a gap.
    Duration interval{};
};

/// Measures the keys in one round trip. A key that does not exist has 0 members and 0 bytes.
Task<QList<Sample>> takeSamples(Session& session, QList<QByteArray> keys, Duration interval);

} // namespace scoreline
