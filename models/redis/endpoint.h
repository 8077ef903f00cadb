#pragma once

#include "models/core/error.h"

#include <QByteArray>

#include <chrono>

namespace scoreline {

/// Where a server is and who logs in. The password travels apart, so that this can be stored and shown.
struct Endpoint {
    /// `host:port`, with `/database` unless it is 0.
    [[nodiscard]] QString address() const;
    /// `default` when no user is named.
    [[nodiscard]] QString userName() const;
    [[nodiscard]] Result<Done> validate() const;

    bool operator==(const Endpoint&) const = default;

    QString host = QStringLiteral("127.0.0.1");
    int port = 6379;
    int database = 0;
    QString user;
};

struct Login {
    Endpoint endpoint;
    QByteArray password;
    /// How long the server may stay silent while a reply is owed.
    std::chrono::milliseconds timeout = std::chrono::seconds(5);
};

/// Reads `redis://[[user]:password@]host[:port][/database]`. Its errors never quote the URL.
Result<Login> parseRedisUrl(const QString& url);

} // namespace scoreline
