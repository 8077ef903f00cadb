#pragma once

#include "models/keys/session/session.h"

namespace scoreline::history {

/// MEMORY USAGE looks at this many members. It is exact for a set no larger, and an estimate beyond.
inline constexpr qint64 membersSampledForMemory = 2000;
/// A second, smaller look shows how far the lowest members differ from the rest.
inline constexpr qint64 lowestMembersSampled = 100;

/// A measure that is left out is unknown, or has no meaning for the key.
struct Sample {
    [[nodiscard]] bool bytesAreEstimate() const
    {
        return bytesAreScaled || members > membersSampledForMemory;
    }

    Instant time;
    qint64 members = 0;
    /// Nothing if the user may not run MEMORY USAGE.
    std::optional<qint64> bytes;
    /// When the next sample was meant to follow. A longer wait is a gap.
    Duration interval{};
    /// True if `bytes` is an earlier measurement, scaled to the present number of members.
    bool bytesAreScaled = false;
    /// Members whose deadline has passed, and by how much the oldest has.
    std::optional<qint64> overdue;
    std::optional<qint64> latenessMilliseconds;
    /// Of this client's latest round trips to the server.
    std::optional<qint64> medianMicroseconds;
    std::optional<qint64> p99Microseconds;
    /// The size of the lowest 100 members with their scores.
    std::optional<qint64> replyBytes;
    std::optional<qint64> serverUsedBytes;
    /// Also nothing if the server has no limit.
    std::optional<qint64> serverMaxBytes;
};

/// MEMORY USAGE takes the lowest members for typical of the whole set. This counts the very lowest only once.
/// `wide` and `narrow` are its answers for membersSampledForMemory and for lowestMembersSampled.
qint64 unskewedBytes(qint64 members, qint64 wide, qint64 narrow);

/// Measures members and memory. A key that does not exist has 0 members and 0 bytes.
Task<QList<Sample>> takeSamples(Session& session, QList<QByteArray> keys, Duration interval,
                                bool withMemory = true);

} // namespace scoreline::history
