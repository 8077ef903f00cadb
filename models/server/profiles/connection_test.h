#pragma once

#include "models/server/redis/client.h"

namespace scoreline::inline server {

struct ConnectionReport {
    /// "Connected to Redis 7.0.15 as app."
    QString headline;
    /// The route and the topology; then the permissions that this user lacks, and their effects.
    QStringList details;
    /// The server is not verified, or some of its nodes cannot be reached or listed.
    bool hasWarning = false;
};

/// Logs in on a connection of its own and tries the basic reads. It never writes.
Task<ConnectionReport> testConnection(Login login);

/// "Cluster, 3 primaries"
QString clusterText(const ServerIdentity& server);

} // namespace scoreline::inline server
