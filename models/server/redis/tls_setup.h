#pragma once

#include "models/server/redis/endpoint.h"

class QSslConfiguration;
class QSslError;

namespace scoreline::inline server {

/// Reads the certificates and the key that the login names. It must have TLS settings.
Result<QSslConfiguration> tlsConfigurationFor(const Login& login);

/// Why a server's certificate was rejected, and how to fix it.
Error explainCertificate(const QSslError& problem, const QString& address, const QString& expectedName);

} // namespace scoreline::inline server
