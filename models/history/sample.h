#pragma once

#include "models/keys/session/session.h"

namespace scoreline::history {

/// The SAMPLES argument of MEMORY USAGE. The result is exact up to this size, and an estimate above it.
inline constexpr qint64 membersSampledForMemory = 2000;
/// A second, smaller sample shows how much the lowest members differ from the rest.
inline constexpr qint64 lowestMembersSampled = 100;

/// A measure is `nullopt` if it is unknown or does not apply to the key.
struct Sample {
    [[nodiscard]] bool bytesAreEstimate() const
    {
        return bytesAreScaled || members > membersSampledForMemory;
    }

    Instant time;
    qint64 members = 0;
    /// `nullopt` if the user is not allowed to run MEMORY USAGE.
    std::optional<qint64> bytes;
    /// The expected time until the next sample. A longer wait is a gap.
    Duration interval{};
    /// True if `bytes` is an earlier measurement, scaled to the present number of members.
    bool bytesAreScaled = false;
    /// The number of members past their deadline, and how late the oldest is.
    std::optional<qint64> overdue;
    std::optional<qint64> latenessMilliseconds;
    /// Latency of this client's latest round trips to the server.
    std::optional<qint64> medianMicroseconds;
    std::optional<qint64> p99Microseconds;
    /// The size of the lowest 100 members with their scores.
    std::optional<qint64> replyBytes;
    std::optional<qint64> serverUsedBytes;
    /// Also `nullopt` if the server has no maxmemory.
    std::optional<qint64> serverMaxBytes;
    /// Only in the samples of a whole queue, whose `members` are all its jobs.
    std::optional<qint64> waiting;
    std::optional<qint64> oldestWaitMilliseconds;
    std::optional<qint64> active;
    std::optional<qint64> failed;
    /// Only in the samples of a whole limiter. `requests` are those that count against the limits.
    std::optional<qint64> subjects;
    std::optional<qint64> throttled;
    std::optional<qint64> requests;
};

/// withoutSkew() for the MEMORY USAGE replies with membersSampledForMemory and lowestMembersSampled.
qint64 unskewedBytes(qint64 members, qint64 wide, qint64 narrow);

/// Measures members and memory. A key that does not exist has 0 members and 0 bytes.
Task<QList<Sample>> takeSamples(Session& session, QList<QByteArray> keys, Duration interval,
                                bool withMemory = true);

} // namespace scoreline::history
