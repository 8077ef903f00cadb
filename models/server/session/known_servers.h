#pragma once

// The table `servers`, by which an SQLite file keeps apart the servers that were met behind one address.

#include "models/base/store/database.h"
#include "models/server/session/server_fingerprint.h"

namespace scoreline::inline server {

struct ServerAtAddress {
    QString address;
    /// If it is empty, the server that was seen last at the address is meant.
    ServerFingerprint fingerprint;
    /// Whether a server that is surely the same keeps its name when it is reached by another address.
    bool isKnownAcrossAddresses = false;
};

/// The statement that makes the table. It is part of released migrations, so it never changes.
QString knownServersTable();

/// The name under which the file keeps this server's rows. The first server at an address has the address.
Result<QString> findServerName(Sql& sql, const ServerAtAddress& server);
/// The same, and makes it the one that was seen last. The caller holds a transaction.
Result<QString> noteServer(Sql& sql, const ServerAtAddress& server);

} // namespace scoreline::inline server
