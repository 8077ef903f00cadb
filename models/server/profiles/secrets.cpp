#include "models/server/profiles/secrets.h"

namespace scoreline::inline server {
namespace {

bool isAtLeastAsSecure(const std::optional<TlsSettings>& before, const std::optional<TlsSettings>& after)
{
    if (!before || !after) {
        return !before;
    }
    return !before->verifies ||
           (after->verifies && before->caFile == after->caFile && before->serverName == after->serverName);
}

QString primaryNameOf(const Endpoint& endpoint)
{
    return endpoint.sentinel.value_or(SentinelSettings()).primaryName;
}

} // namespace

Secrets secretsOf(const Login& login)
{
    return {{Secret::Password, login.password},
            {Secret::SentinelPassword, login.sentinelPassword},
            {Secret::KeyPassphrase, login.keyPassphrase}};
}

Secrets givenSecretsOf(const Login& login)
{
    Secrets secrets = secretsOf(login);
    secrets.removeIf([](const Secrets::iterator& secret) { return secret.value().isEmpty(); });
    return secrets;
}

Login loginWith(const Endpoint& endpoint, const Secrets& secrets)
{
    return {.endpoint = endpoint,
            .password = secrets.value(Secret::Password),
            .sentinelPassword = secrets.value(Secret::SentinelPassword),
            .keyPassphrase = secrets.value(Secret::KeyPassphrase)};
}

QString secretName(Secret secret)
{
    switch (secret) {
    case Secret::SentinelPassword:
        return tr("Sentinel password");
    case Secret::KeyPassphrase:
        return tr("key passphrase");
    case Secret::Password:
        break;
    }
    return tr("password");
}

bool appliesTo(Secret secret, const Endpoint& endpoint)
{
    switch (secret) {
    case Secret::SentinelPassword:
        return endpoint.sentinel.has_value();
    case Secret::KeyPassphrase:
        return endpoint.tls && !endpoint.tls->certificateFile.isEmpty();
    case Secret::Password:
        break;
    }
    return true;
}

bool maySend(Secret secret, const Endpoint& savedFor, const Endpoint& wanted)
{
    // A passphrase never leaves this machine.
    return secret == Secret::KeyPassphrase ||
           (savedFor.host == wanted.host && savedFor.port == wanted.port &&
            savedFor.socketPath == wanted.socketPath && savedFor.sshDestination == wanted.sshDestination &&
            savedFor.addressMap == wanted.addressMap && primaryNameOf(savedFor) == primaryNameOf(wanted) &&
            isAtLeastAsSecure(savedFor.tls, wanted.tls));
}

} // namespace scoreline::inline server
