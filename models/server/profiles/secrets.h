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
/// Those that are not empty.
Secrets givenSecretsOf(const Login& login);
Login loginWith(const Endpoint& endpoint, const Secrets& secrets);

/// "password", "Sentinel password", "key passphrase"
QString secretName(Secret secret);
/// Whether a connection to this endpoint has any use for it.
bool appliesTo(Secret secret, const Endpoint& endpoint);
/// Whether a secret that was saved for one endpoint may go to the other without being typed again: it must
/// lead to the same place, and be protected no less.
bool maySend(Secret secret, const Endpoint& savedFor, const Endpoint& wanted);

} // namespace scoreline::inline server
