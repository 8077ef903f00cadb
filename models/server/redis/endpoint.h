#pragma once

#include "models/base/error.h"

#include <QByteArray>
#include <QList>

#include <chrono>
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

    /// A port of 0 stands for every port of the host, and is then kept.
    NodeAddress announced;
    NodeAddress reachable;
};

struct TlsSettings {
    bool operator==(const TlsSettings&) const = default;

    /// Trusted in place of the system's store.
    QString caFile;
    QString certificateFile;
    /// If empty, the key is looked for in the certificate's file.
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

/// Where a server is and who logs in. Secrets travel apart, so that this can be stored and shown.
struct Endpoint {
    /// Names the data, in messages and in stored files: `host:port`, with `/database` unless it is 0. A
    /// socket, a Sentinel's primary and an SSH host are part of it. It does not change with a failover.
    [[nodiscard]] QString address() const;
    /// `default` when no user is named.
    [[nodiscard]] QString userName() const;
    [[nodiscard]] Result<Done> validate() const;

    bool operator==(const Endpoint&) const = default;

    /// With `sentinel`, these two are the Sentinel's.
    QString host = QStringLiteral("127.0.0.1");
    int port = 6379;
    int database = 0;
    QString user;
    /// A Unix socket, in place of the host and the port.
    QString socketPath;
    std::optional<TlsSettings> tls;
    /// As `ssh` takes it. The host is then the one that the destination sees.
    QString sshDestination;
    std::optional<SentinelSettings> sentinel;
    QList<AddressMapping> addressMap;
};

struct Login {
    Endpoint endpoint;
    QByteArray password;
    /// How long the server may stay silent while a reply is owed.
    std::chrono::milliseconds timeout = std::chrono::seconds(5);
    QByteArray sentinelPassword;
    /// For the TLS key file.
    QByteArray keyPassphrase;
};

/// Reads `10.0.0.5:6379=localhost:7001`, or `10.0.0.5=localhost` for every port.
Result<AddressMapping> parseAddressMapping(const QString& text);

} // namespace scoreline::inline server
