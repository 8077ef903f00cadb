#pragma once

#include "models/server/redis/client.h"

namespace scoreline::inline server {

struct ConnectionReport {
    /// "Connected to Redis 7.0.15 as app."
    QString headline;
    /// How it was reached and what it is part of; then what this user may not do, and what follows from it.
    QStringList details;
    /// The server is not verified, or not all of it can be seen.
    bool callsForCare = false;
};

/// Logs in on a connection of its own and tries the basic reads. It never writes.
Task<ConnectionReport> testConnection(Login login);

/// "Cluster, 3 primaries"
QString clusterText(const ServerIdentity& server);

} // namespace scoreline::inline server
