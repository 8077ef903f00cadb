#pragma once

#include "models/history/sample.h"
#include "models/history/shape.h"
#include "models/server/session/server_fingerprint.h"

namespace scoreline::history {

/// A fingerprint is read anew this often, because a server that starts later than the last look can pass for
/// a restart of the first.
inline constexpr std::chrono::seconds fingerprintEvery{30};

/// What one round learned about one key.
struct Reading {
    QByteArray key;
    Sample sample;
    /// Empty unless it is news to the sampler.
    QByteArray encoding;
    std::optional<Shape> shape;
};

/// One life of a server process.
struct ServerRun {
    /// Empty if only the connection's number showed that the server is new.
    QByteArray id;
    Instant startedAt;
};

/// One look at a list of keys.
struct Round {
    QList<Reading> readings;
    /// The keys that could not be measured.
    QList<std::pair<QByteArray, Error>> problems;
    /// Nothing unless it is news to the sampler.
    std::optional<ServerRun> serverRun;
    /// Of the server that was sampled, if it tells.
    ServerFingerprint server;
};

} // namespace scoreline::history
