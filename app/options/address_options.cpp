#include "app/options/address_options.h"

#include "models/server/redis/redis_url.h"

#include <QFileInfo>

namespace scoreline::app {
namespace {

constexpr int usualSentinelPort = 26379;

/// Absolute, so that it means the same in a profile and in a copied command.
QString absolutePath(const QString& path)
{
    return path.isEmpty() ? path : QFileInfo(path).absoluteFilePath();
}

/// An unset shell variable must not turn `--ssh "$HOST"` into a direct connection.
Result<Done> refuseEmptyValues(const Arguments& arguments)
{
    for (const char* name :
         {"-s", "--cacert", "--cacertdir", "--cert", "--key", "--sni", "--ssh", "--sentinel"}) {
        if (arguments.has(name) && arguments.raw(name).isEmpty()) {
            return fail(ErrorKind::BadInput, tr("%1 is empty.").arg(name),
                        tr("Give it a value, or leave it out."));
        }
    }
    return Done{};
}

Result<Done> readPlace(const Arguments& arguments, Endpoint& endpoint)
{
    if (arguments.has("--sentinel") && !arguments.has("-u")) {
        endpoint.port = usualSentinelPort;
    }
    for (const auto& [name, field] :
         {std::pair{"-p", &Endpoint::port}, std::pair{"-n", &Endpoint::database}}) {
        const Result<qint64> number = arguments.number(name, endpoint.*field);
        if (!number) {
            return fail(number.error());
        }
        endpoint.*field = static_cast<int>(std::clamp<qint64>(*number, -1, std::numeric_limits<int>::max()));
    }
    endpoint.host = arguments.has("-h") ? arguments.text("-h") : endpoint.host;
    endpoint.user = arguments.has("--user") ? arguments.text("--user") : endpoint.user;
    endpoint.socketPath = arguments.has("-s") ? absolutePath(arguments.text("-s")) : endpoint.socketPath;
    return Done{};
}

/// The options override the URL.
Result<Done> readTls(const Arguments& arguments, Endpoint& endpoint)
{
    if (arguments.has("--cacert") && arguments.has("--cacertdir")) {
        return fail(ErrorKind::BadInput, tr("--cacert and --cacertdir were both given."),
                    tr("Put the file into the folder, and give --cacertdir alone."));
    }
    TlsSettings tls = endpoint.tls.value_or(TlsSettings());
    for (const auto& [name, path] :
         {std::pair{"--cacert", &tls.caFile}, std::pair{"--cacertdir", &tls.caFile},
          std::pair{"--cert", &tls.certificateFile}, std::pair{"--key", &tls.keyFile}}) {
        *path = absolutePath(arguments.has(name) ? arguments.text(name) : *path);
    }
    tls.serverName = arguments.has("--sni") ? arguments.text("--sni") : tls.serverName;
    tls.verifies = tls.verifies && !arguments.has("--insecure");
    // Any TLS option means TLS. Ignoring it would send the password in the clear.
    if (arguments.has("--tls") || tls != TlsSettings()) {
        endpoint.tls = tls;
    }
    return Done{};
}

Result<Done> readRoute(const Arguments& arguments, Endpoint& endpoint)
{
    endpoint.sshDestination = arguments.text("--ssh");
    if (arguments.has("--sentinel")) {
        endpoint.sentinel = {arguments.text("--sentinel"),
                             endpoint.sentinel.value_or(SentinelSettings()).user};
    }
    if (arguments.has("--sentinel-user")) {
        if (!endpoint.sentinel) {
            return fail(ErrorKind::BadInput, tr("--sentinel-user was given without --sentinel."),
                        tr("Add --sentinel with the primary's name."));
        }
        endpoint.sentinel->user = arguments.text("--sentinel-user");
    }
    for (const QByteArray& text : arguments.allRaw("--map")) {
        const Result<AddressMapping> mapping = parseAddressMapping(QString::fromUtf8(text));
        if (!mapping) {
            return fail(mapping.error().kind, "--map: " + mapping.error().cause, mapping.error().remedy);
        }
        endpoint.addressMap.append(*mapping);
    }
    return Done{};
}

} // namespace

QList<Parameter> addressParameters()
{
    using Kind = Parameter::Kind;
    return {
        {"-u", "URI", tr("The server as redis://user:password@host:port/database, rediss://… or unix://…")},
        {"-h", "HOST", tr("The host (127.0.0.1)")},
        {"-p", "PORT", tr("The port (6379; for a Sentinel, 26379)")},
        {"-s", "SOCKET", tr("A Unix socket, in place of the host and the port")},
        {"-n", "DB", tr("The database (0)")},
        {"--user", "NAME", tr("The ACL user. The password comes from REDISCLI_AUTH, the URI or --askpass")},
        {"--tls", {}, tr("Use TLS. Each of the next six options implies it"), Kind::Flag},
        {"--cacert", "FILE", tr("The CA certificate to trust, instead of the system's")},
        {"--cacertdir", "FOLDER", tr("A folder of CA certificates to trust")},
        {"--cert", "FILE", tr("The client certificate")},
        {"--key", "FILE", tr("Its private key. A passphrase comes from SCORELINE_KEY_PASSPHRASE")},
        {"--sni", "NAME", tr("The server name to send, and to expect in the server's certificate")},
        {"--insecure", {}, tr("Do not verify the server's certificate"), Kind::Flag},
        {"--ssh", "DESTINATION", tr("Connect through this SSH host. Give the address as that host sees it")},
        {"--sentinel", "PRIMARY_NAME", tr("Treat the address as a Sentinel, and connect to this primary")},
        {"--sentinel-user", "NAME",
         tr("The Sentinel's user. Its password comes from SCORELINE_SENTINEL_AUTH")},
        {"--map", "ANNOUNCED=REACHABLE",
         tr("Where to find a node that a cluster or a Sentinel names. May be repeated"), Kind::Repeated},
    };
}

bool hasAddress(const Arguments& arguments)
{
    const QList<Parameter> parts = addressParameters();
    return std::ranges::any_of(parts, [&](const Parameter& part) { return arguments.has(part.name); });
}

Result<Login> readAddress(const Arguments& arguments)
{
    const Result<Login> start =
        arguments.has("-u") ? readRedisUrl(arguments.text("-u")).map(loginFromParts) : Login();
    return start.and_then([&](Login login) {
        return refuseEmptyValues(arguments)
            .and_then([&](Done) { return readPlace(arguments, login.endpoint); })
            .and_then([&](Done) { return readTls(arguments, login.endpoint); })
            .and_then([&](Done) { return readRoute(arguments, login.endpoint); })
            .and_then([&](Done) { return login.endpoint.validate(); })
            .map([&](Done) { return login; });
    });
}

const char* variableOf(Secret secret)
{
    switch (secret) {
    case Secret::SentinelPassword:
        return "SCORELINE_SENTINEL_AUTH";
    case Secret::KeyPassphrase:
        return "SCORELINE_KEY_PASSPHRASE";
    case Secret::Password:
        break;
    }
    return "REDISCLI_AUTH";
}

Secrets takeSecretsFromEnvironment()
{
    Secrets secrets;
    for (const Secret secret : allSecrets) {
        if (qEnvironmentVariableIsSet(variableOf(secret))) {
            secrets.insert(secret, qgetenv(variableOf(secret)));
            qunsetenv(variableOf(secret));
        }
    }
    if (qEnvironmentVariableIsSet("VALKEYCLI_AUTH") && !secrets.contains(Secret::Password)) {
        secrets.insert(Secret::Password, qgetenv("VALKEYCLI_AUTH"));
    }
    qunsetenv("VALKEYCLI_AUTH");
    return secrets;
}

void hidePasswordsIn(std::span<char* const> words, const Arguments& arguments)
{
    QList<QByteArray> secrets = arguments.allRaw("-a") + arguments.allRaw("--pass");
    if (const QByteArray url = arguments.raw("-u"); url.contains('@') || url.contains('?')) {
        secrets.append(url);
    }
    // A value follows its option as the next word, or is joined to it.
    bool followsOption = false;
    for (char* const word : words) {
        const std::span<char> letters(word, qstrlen(word));
        const QByteArray text(word);
        const bool isOption = text.startsWith('-');
        for (const QByteArray& secret : std::as_const(secrets)) {
            if ((followsOption && text == secret) || (isOption && text.endsWith(secret))) {
                std::ranges::fill(letters.last(static_cast<std::size_t>(secret.size())), '*');
            }
        }
        followsOption = isOption;
    }
}

} // namespace scoreline::app
