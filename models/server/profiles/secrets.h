#pragma once

#include "models/server/redis/endpoint.h"

#include <QMap>

#include <array>

namespace scoreline::inline server {

enum class Secret { Password, SentinelPassword, KeyPassphrase };

inline constexpr std::array allSecrets{Secret::Password, Secret::SentinelPassword, Secret::KeyPassphrase};

/// Secrets that were typed or given. An empty one means "none"; one that is absent means "as saved".
using Secrets = QMap<Secret, QByteArray>;

/// All three, also the empty ones.
Secrets secretsOf(const Login& login);
/// Only the secrets that are not empty.
Secrets givenSecretsOf(const Login& login);
Login loginWith(const Endpoint& endpoint, const Secrets& secrets);

/// "password", "Sentinel password", "key passphrase"
QString secretName(Secret secret);
/// Whether a connection to this endpoint uses the secret.
bool appliesTo(Secret secret, const Endpoint& endpoint);
/// Whether a secret saved for one endpoint may be sent to the other without being typed again. Both must lead
/// to the same server, and the new one must be at least as secure.
bool maySend(Secret secret, const Endpoint& savedFor, const Endpoint& wanted);

} // namespace scoreline::inline server
