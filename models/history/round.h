#pragma once

#include "models/history/sample.h"
#include "models/history/shape.h"
#include "models/server/session/server_fingerprint.h"

namespace scoreline::history {

/// How often the fingerprint is read again. Another server that started after the last read would look like
/// a restart of the first.
inline constexpr std::chrono::seconds fingerprintEvery{30};

/// What one round learned about one key.
struct Reading {
    QByteArray key;
    Sample sample;
    /// Empty unless it is new or has changed.
    QByteArray encoding;
    std::optional<Shape> shape;
};

/// One run of a server process, from start to exit.
struct ServerRun {
    /// Empty if the restart was detected only from the client id.
    QByteArray id;
    Instant startedAt;
};

/// One sampling pass over a list of keys.
struct Round {
    QList<Reading> readings;
    /// The keys that could not be measured.
    QList<std::pair<QByteArray, Error>> problems;
    /// `nullopt` unless it is new or has changed.
    std::optional<ServerRun> serverRun;
    /// The sampled server's fingerprint, if it is available.
    ServerFingerprint server;
};

} // namespace scoreline::history
