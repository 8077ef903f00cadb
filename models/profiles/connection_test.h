#pragma once

#include "models/session/session.h"

namespace scoreline {

struct ConnectionReport {
    /// "Connected to Redis 7.0.15 as app."
    QString headline;
    /// What this user may not do, and what follows from it.
    QStringList limits;
};

/// Logs in on a connection of its own and tries the basic reads. It never writes.
Task<ConnectionReport> testConnection(Login login);

} // namespace scoreline
