#pragma once

// Identifies the server behind an address. A forwarded port can lead to another one tomorrow.

#include "models/server/session/server_session.h"

namespace scoreline::inline server {

struct ServerFingerprint {
    /// What INFO says about one primary.
    struct Node {
        bool operator==(const Node&) const = default;

        /// Digests of its run id and its replication ids.
        QStringList ids;
        /// A digest of what a restart keeps: its own port and the name of its configuration file.
        QString settings;
        /// In milliseconds since 1970, by its own clock. It started no later than `startedBy`.
        qint64 startedBy = 0;
        qint64 seenAt = 0;
    };

    /// Empty for any text that did not come from text().
    static ServerFingerprint fromText(const QString& text);

    /// One line to store, or "" if it is empty. It differs from one read to the next, so compare fingerprints
    /// only with the functions below.
    [[nodiscard]] QString text() const;
    /// True if the server did not report its identity.
    [[nodiscard]] bool isEmpty() const { return nodes.isEmpty(); }

    bool operator==(const ServerFingerprint&) const = default;

    QList<Node> nodes;
    int database = 0;
};

/// Sends INFO to each primary. Empty if one of them does not report its identity; after a denial, INFO is not
/// sent again for a minute. It fails only if the server cannot be reached.
Task<ServerFingerprint> readFingerprint(ServerSession& session);

/// True if both are of one database in one process, or in processes of which one has replicated the other.
bool isSurelySameServer(const ServerFingerprint& one, const ServerFingerprint& other);

/// True if `now` is neither the earlier server, nor its successor after a restart or a failover. False if
/// that cannot be determined, as when either is empty.
bool isAnotherServer(const ServerFingerprint& earlier, const ServerFingerprint& now);

} // namespace scoreline::inline server
