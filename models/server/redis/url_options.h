#pragma once

// The names that client libraries give to the parts of a connection, in URLs and in variables.

#include "models/server/redis/endpoint.h"

#include <QMap>

namespace scoreline::inline server {

enum class UrlPart {
    Host,
    Port,
    Socket,
    Database,
    User,
    Password,
    UsesTls,
    Verifies,
    CaFile,
    CertificateFile,
    KeyFile,
    KeyPassphrase,
    ServerName,
    PrimaryName,
    SentinelUser,
    SentinelPassword,
};

/// Only the parts that were given. Numbers are digits, and booleans are `0` or `1`.
using UrlParts = QMap<UrlPart, QByteArray>;

/// The part that `db`, `ssl_cert_reqs` or `TLS_ENABLED` stands for, in any case and with any separators.
std::optional<UrlPart> partNamed(const QString& name);

/// True for the timeouts, pools and the like of a client library, which change neither the server, the
/// database nor the security of a connection.
bool isClientTuning(const QString& name);

/// The option's value as UrlParts holds it. partNamed() must know the name. The error continues a sentence
/// that starts with the name, and never quotes the value.
Result<QByteArray> readOptionValue(const QString& name, const QByteArray& value);

bool isAboutTls(UrlPart part);

/// Any TLS setting implies TLS, unless TLS is explicitly switched off. The endpoint is not validated.
Login loginFromParts(const UrlParts& parts);

} // namespace scoreline::inline server
