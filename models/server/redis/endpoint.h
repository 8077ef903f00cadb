#pragma once

#include "models/base/error.h"

#include <QByteArray>

#include <tuple>

namespace scoreline::inline server {

struct NodeAddress {
    /// `host:port`, with an IPv6 host in brackets.
    [[nodiscard]] QString text() const;

    bool operator==(const NodeAddress&) const = default;
    bool operator<(const NodeAddress& other) const
    {
        return std::tie(host, port) < std::tie(other.host, other.port);
    }

    QString host;
    int port = 0;
};

/// Where to connect when a cluster or a Sentinel names an address that cannot be reached from here.
struct AddressMapping {
    /// `announced=reachable`, as parseAddressMapping() reads it.
    [[nodiscard]] QString text() const;

    bool operator==(const AddressMapping&) const = default;

    /// Port 0 matches every port of the host, and leaves the port unchanged.
    NodeAddress announced;
    NodeAddress reachable;
};

struct TlsSettings {
    bool operator==(const TlsSettings&) const = default;

    /// Trusted instead of the system's store.
    QString caFile;
    QString certificateFile;
    /// If empty, the key is read from the certificate's file.
    QString keyFile;
    /// Sent as SNI and expected in the certificate, in place of the host.
    QString serverName;
    bool verifies = true;
};

struct SentinelSettings {
    bool operator==(const SentinelSettings&) const = default;

    QString primaryName;
    QString user;
};

/// Where a server is and who logs in. It holds no secrets, so it can be stored and shown.
struct Endpoint {
    /// Identifies the data set in messages and stored files: `host:port`, with `/database` unless it is 0. It
    /// includes any socket, Sentinel primary name and SSH host, and does not change with a failover.
    [[nodiscard]] QString address() const;
    /// `default` when no user is named.
    [[nodiscard]] QString userName() const;
    [[nodiscard]] Result<Done> validate() const;

    bool operator==(const Endpoint&) const = default;

    /// With `sentinel`, the host and the port are the Sentinel's.
    QString host = QStringLiteral("127.0.0.1");
    int port = 6379;
    int database = 0;
    QString user;
    /// A Unix socket, in place of the host and the port.
    QString socketPath;
    std::optional<TlsSettings> tls;
    /// In the syntax of `ssh`. The host is then resolved on the destination.
    QString sshDestination;
    std::optional<SentinelSettings> sentinel;
    QList<AddressMapping> addressMap;
};

struct Login {
    Endpoint endpoint;
    QByteArray password;
    /// How long the server may stay silent while a reply is pending.
    std::chrono::milliseconds timeout = std::chrono::seconds(5);
    QByteArray sentinelPassword;
    /// For the TLS key file.
    QByteArray keyPassphrase;
    /// As CLIENT LIST shows it.
    QByteArray clientName = "scoreline";
};

/// Reads `10.0.0.5:6379=localhost:7001`, or `10.0.0.5=localhost` for every port.
Result<AddressMapping> parseAddressMapping(const QString& text);

} // namespace scoreline::inline server
