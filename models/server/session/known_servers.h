#pragma once

// The `servers` table, which lets an SQLite file distinguish the servers seen at one address.

#include "models/base/store/database.h"
#include "models/server/session/server_fingerprint.h"

namespace scoreline::inline server {

struct ServerAtAddress {
    QString address;
    /// If empty, this means the server that was last seen at the address.
    ServerFingerprint fingerprint;
    /// Whether a server that is certainly the same keeps its name when it is reached by another address.
    bool isKnownAcrossAddresses = false;
};

/// The statement that makes the table. It is part of released migrations, so it never changes.
QString knownServersTable();

/// The name under which the file keeps this server's rows. The first server at an address is named after it.
Result<QString> findServerName(Sql& sql, const ServerAtAddress& server);
/// The same, and records the server as the last one seen. The caller holds a transaction.
Result<QString> noteServer(Sql& sql, const ServerAtAddress& server);

} // namespace scoreline::inline server
