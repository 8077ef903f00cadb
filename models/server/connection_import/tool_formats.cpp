#include "models/server/connection_import/tool_formats.h"

#include "models/base/store/locations.h"
#include "models/base/values/bytes.h"
#include "models/server/redis/redis_url.h"

#include <QCryptographicHash>
#include <QJsonObject>
#include <QRegularExpression>

#include <cmath>
#include <numbers>

namespace scoreline::inline server {
namespace {

constexpr int usualSshPort = 22;

QString textOf(const QJsonValue& value)
{
    return value.isDouble() ? value.toVariant().toString() : value.toString();
}

/// The tools write numbers as text too. -1 for what is neither.
int numberOf(const QJsonValue& value, int usual)
{
    const QString text = textOf(value).trimmed();
    bool isNumber = false;
    const int number = text.toInt(&isNumber);
    if (text.isEmpty()) {
        return usual;
    }
    return isNumber ? number : -1;
}

bool isOn(const QJsonValue& value)
{
    return value.toBool() || QStringList{"true", "yes", "on", "1"}.contains(textOf(value).toLower());
}

/// The nearest of ours to `#rrggbb`, by hue.
ProfileColour colourNear(const QJsonValue& value)
{
    const QByteArray parts = QByteArray::fromHex(value.toString().toLatin1());
    if (!value.toString().startsWith(u'#') || parts.size() != 3) {
        return ProfileColour::None;
    }
    const auto part = [&](int index) { return static_cast<double>(static_cast<quint8>(parts[index])); };
    const double across = 2 * part(0) - part(1) - part(2);
    const double up = std::numbers::sqrt3 * (part(1) - part(2));
    if (std::hypot(across, up) < 40) {
        return ProfileColour::None;
    }
    const double degrees = std::fmod(std::atan2(up, across) * 180 / std::numbers::pi + 360, 360);
    // Where red, orange, yellow, green, blue and purple end. Then it is red again.
    constexpr std::array ends{15.0, 42.0, 70.0, 175.0, 255.0, 330.0};
    const auto band = std::upper_bound(ends.begin(), ends.end(), degrees) - ends.begin();
    return static_cast<ProfileColour>(band % std::ssize(ends) + 1);
}

Newcomer newcomerAt(const QJsonValue& name, const QJsonValue& host, const QJsonValue& port,
                    const QJsonValue& database)
{
    Newcomer newcomer{.profile = {.name = textOf(name)}};
    Endpoint& endpoint = newcomer.profile.endpoint;
    endpoint.host = textOf(host).trimmed().isEmpty() ? endpoint.host : textOf(host).trimmed();
    endpoint.port = numberOf(port, endpoint.port);
    endpoint.database = numberOf(database, 0);
    return newcomer;
}

void setLogin(Newcomer& newcomer, const QJsonValue& user, const QJsonValue& password)
{
    newcomer.profile.endpoint.user = textOf(user);
    newcomer.secrets[Secret::Password] = textOf(password).toUtf8();
}

/// In all these tools the main login is then the Sentinel's, and the primary's stands apart.
void goThroughSentinel(Newcomer& newcomer, const QJsonValue& primaryName, const QJsonValue& primaryUser,
                       const QJsonValue& primaryPassword)
{
    newcomer.profile.endpoint.sentinel = {textOf(primaryName), newcomer.profile.endpoint.user};
    newcomer.secrets[Secret::SentinelPassword] = newcomer.secrets.value(Secret::Password);
    setLogin(newcomer, primaryUser, primaryPassword);
}

struct SshLogin {
    QJsonValue host;
    QJsonValue port;
    QJsonValue user;
    QJsonValue password;
    /// A path, or the key itself.
    QJsonValue key;
};

void goThroughSsh(Newcomer& newcomer, const SshLogin& ssh)
{
    const QString host = textOf(ssh.host).trimmed();
    const QString user = textOf(ssh.user).isEmpty() ? QString() : textOf(ssh.user) + u'@';
    const int port = numberOf(ssh.port, usualSshPort);
    if (host.isEmpty() || port < 1) {
        newcomer.obstacle = tr("Its SSH host or port cannot be read.");
    }
    newcomer.profile.endpoint.sshDestination =
        port == usualSshPort ? user + host : "ssh://" + user + NodeAddress{host, port}.text();
    if (!textOf(ssh.password).isEmpty()) {
        newcomer.notes.append(tr("The SSH password is not carried over: ssh has to get in with a key."));
    }
    if (const QString key = textOf(ssh.key); !key.isEmpty()) {
        const bool isPath = !key.contains("-----") && !key.contains(u'\n');
        newcomer.notes.append(
            tr("The SSH key %1 is not carried over: add it to your agent or your SSH config.")
                .arg(isPath ? previewText(key.toUtf8()) : tr("in the file")));
    }
}

/// The path that the certificates will have. Nothing else in the text is kept, as it may hold a key.
QString keepCertificates(Newcomer& newcomer, const QJsonValue& pem)
{
    static const QRegularExpression block(
        R"(-----BEGIN CERTIFICATE-----[A-Za-z0-9+/=\s]++-----END CERTIFICATE-----)");
    QByteArray certificates;
    for (auto found = block.globalMatch(pem.toString()); found.hasNext();) {
        certificates += found.next().captured().toLatin1() + '\n';
    }
    if (certificates.isEmpty()) {
        if (!pem.toString().isEmpty()) {
            newcomer.notes.append(tr("A certificate in the file cannot be read: choose its file under TLS."));
        }
        return {};
    }
    const QByteArray digest = QCryptographicHash::hash(certificates, QCryptographicHash::Sha256);
    const QString path = dataPath("certificates/" + QString::fromLatin1(digest.left(12).toHex()) + ".pem");
    newcomer.certificates.insert(path, certificates);
    return path;
}

/// A certificate or key that was pasted where its path belongs must not reach the profiles file.
QString pathOf(Newcomer& newcomer, const QJsonValue& value)
{
    if (value.toString().contains("-----BEGIN")) {
        newcomer.notes.append(
            tr("A key or certificate stands in place of its path: choose its file under TLS."));
        return {};
    }
    return value.toString();
}

void useTls(Newcomer& newcomer, TlsSettings tls)
{
    if (tls.certificateFile.isEmpty() && !std::exchange(tls.keyFile, {}).isEmpty()) {
        newcomer.notes.append(tr("The TLS key has no certificate, and was left out."));
    }
    newcomer.profile.endpoint.tls = tls;
}

QString nowVerifiedNote()
{
    return tr("The server's certificate was not verified before, and will be now.");
}

Newcomer fromRedisInsight(const QJsonValue& entry)
{
    Newcomer newcomer = newcomerAt(entry["name"], entry["host"], entry["port"], entry["db"]);
    setLogin(newcomer, entry["username"], entry["password"]);
    if (const QJsonValue primary = entry["sentinelMaster"]; primary.isObject()) {
        goThroughSentinel(newcomer, primary["name"], primary["username"], primary["password"]);
    }
    if (isOn(entry["tls"])) {
        const QJsonValue verifies = entry["verifyServerCert"];
        useTls(newcomer, {keepCertificates(newcomer, entry["caCert"]["certificate"]),
                          keepCertificates(newcomer, entry["clientCert"]["certificate"]),
                          {},
                          textOf(entry["tlsServername"]),
                          verifies.toBool(true)});
        if (!verifies.isBool()) {
            newcomer.notes.append(nowVerifiedNote());
        }
        if (entry["clientCert"].isObject()) {
            newcomer.notes.append(
                tr("The client certificate's private key is not carried over: choose its file under TLS."));
        }
    }
    if (const QJsonValue ssh = entry["sshOptions"]; isOn(entry["ssh"])) {
        goThroughSsh(newcomer,
                     {ssh["host"], ssh["port"], ssh["username"], ssh["password"], ssh["privateKey"]});
    }
    return newcomer;
}

Newcomer fromAnotherManager(const QJsonValue& entry)
{
    Newcomer newcomer = newcomerAt(entry["name"], entry["host"], entry["port"], entry["db"]);
    newcomer.profile.colour = colourNear(entry["color"]);
    setLogin(newcomer, entry["username"], entry["auth"]);
    if (const QJsonValue sentinel = entry["sentinelOptions"]; sentinel.isObject()) {
        // Its one user name is for the primary.
        newcomer.profile.endpoint.user.clear();
        goThroughSentinel(newcomer, sentinel["masterName"], entry["username"], sentinel["nodePassword"]);
    }
    if (const QJsonValue tls = entry["sslOptions"]; tls.isObject()) {
        useTls(newcomer, {pathOf(newcomer, tls["ca"]), pathOf(newcomer, tls["cert"]),
                          pathOf(newcomer, tls["key"]), textOf(tls["servername"])});
        newcomer.notes.append(nowVerifiedNote());
    }
    if (const QJsonValue ssh = entry["sshOptions"]; ssh.isObject()) {
        goThroughSsh(newcomer,
                     {ssh["host"], ssh["port"], ssh["username"], ssh["password"], ssh["privatekey"]});
    }
    return newcomer;
}

Newcomer fromTinyRdm(const QJsonValue& entry)
{
    Newcomer newcomer = newcomerAt(entry["name"], entry["addr"], entry["port"], entry["last_db"]);
    newcomer.profile.colour = colourNear(entry["mark_color"]);
    setLogin(newcomer, entry["username"], entry["password"]);
    if (entry["network"] == "unix") {
        newcomer.profile.endpoint.socketPath = entry["sock"].toString("/tmp/redis.sock");
    } else if (entry["network"].toString("tcp") != "tcp") {
        newcomer.obstacle = tr("Its network is neither tcp nor unix.");
    }
    if (const QJsonValue sentinel = entry["sentinel"]; isOn(sentinel["enable"])) {
        goThroughSentinel(newcomer, sentinel["master"], sentinel["username"], sentinel["password"]);
    }
    if (const QJsonValue tls = entry["ssl"]; isOn(tls["enable"])) {
        useTls(newcomer, {pathOf(newcomer, tls["cafile"]), pathOf(newcomer, tls["certfile"]),
                          pathOf(newcomer, tls["keyfile"]), textOf(tls["sni"]).trimmed(),
                          !isOn(tls["allow_insecure"])});
    }
    if (const QJsonValue ssh = entry["ssh"]; isOn(ssh["enable"])) {
        goThroughSsh(newcomer, {ssh["addr"], ssh["port"], ssh["username"], ssh["password"], ssh["pk_file"]});
    }
    if (numberOf(entry["proxy"]["type"], 0) != 0) {
        newcomer.notes.append(tr("The proxy is not carried over: the connection is direct, or through SSH."));
    }
    return newcomer;
}

Newcomer fromRespApp(const QJsonValue& entry)
{
    Newcomer newcomer = newcomerAt(entry["name"], entry["host"], entry["port"], {});
    newcomer.profile.colour = colourNear(entry["icon_color"]);
    setLogin(newcomer, entry["username"], entry["auth"]);
    // Early versions had no switch, and used TLS if there was an authority.
    if (entry["ssl"].isUndefined() ? !textOf(entry["ssl_ca_cert_path"]).isEmpty() : isOn(entry["ssl"])) {
        useTls(newcomer, {pathOf(newcomer, entry["ssl_ca_cert_path"]),
                          pathOf(newcomer, entry["ssl_local_cert_path"]),
                          pathOf(newcomer, entry["ssl_private_key_path"]),
                          {},
                          !isOn(entry["ssl_ignore_all_errors"])});
    }
    if (!textOf(entry["ssh_host"]).isEmpty()) {
        goThroughSsh(newcomer, {entry["ssh_host"], entry["ssh_port"], entry["ssh_user"],
                                entry["ssh_password"], entry["ssh_private_key_path"]});
    }
    return newcomer;
}

/// People paste a whole URL where a tool asks for the host. The entry's other fields fill in what it lacks.
Newcomer withUrlInHostRead(Newcomer newcomer)
{
    Endpoint& endpoint = newcomer.profile.endpoint;
    if (!endpoint.host.contains("://")) {
        return newcomer;
    }
    const Result<UrlParts> parts = readRedisUrl(endpoint.host);
    if (!parts) {
        newcomer.obstacle = parts.error().cause;
        return newcomer;
    }
    const Login login = loginFromParts(*parts);
    const Endpoint& stated = login.endpoint;
    endpoint.host = stated.host;
    endpoint.socketPath = stated.socketPath;
    endpoint.port = parts->contains(UrlPart::Port) ? stated.port : endpoint.port;
    endpoint.database = parts->contains(UrlPart::Database) ? stated.database : endpoint.database;
    endpoint.user = stated.user.isEmpty() ? endpoint.user : stated.user;
    endpoint.tls = endpoint.tls ? endpoint.tls : stated.tls;
    endpoint.sentinel = endpoint.sentinel ? endpoint.sentinel : stated.sentinel;
    newcomer.secrets.insert(givenSecretsOf(login));
    return newcomer;
}

void collect(const QJsonArray& entries, Newcomer (*read)(const QJsonValue&), QList<Newcomer>& newcomers)
{
    for (const QJsonValue entry : entries) {
        if (newcomers.size() > mostConnectionsInAFile) {
            return;
        }
        if (entry["type"] == "group" || entry["connections"].isArray()) {
            collect(entry["connections"].toArray(), read, newcomers);
        } else if (entry["host"].isString() || entry["addr"].isString() || entry["network"].isString()) {
            newcomers.append(withUrlInHostRead(read(entry)));
        } else {
            newcomers.append({.profile = {.name = entry["name"].toString(tr("(unnamed)"))},
                              .obstacle = tr("It has no address.")});
        }
    }
}

} // namespace

std::optional<Tool> toolThatWrote(const QJsonArray& entries)
{
    const QList<std::pair<Tool, QStringList>> marks{
        {Tool::RedisInsight,
         {"connectionType", "verifyServerCert", "tls", "password", "ssh", "sentinelMaster"}},
        {Tool::AnotherManager,
         {"separator", "sslOptions", "sshOptions", "sentinelOptions", "connectionReadOnly"}},
        {Tool::RespApp, {"timeout_connect", "auth", "ssl", "ssh_host", "connections"}}};
    for (const auto& [tool, fields] : marks) {
        for (const QJsonValue entry : entries) {
            if (std::any_of(fields.begin(), fields.end(),
                            [&](const QString& name) { return !entry[name].isUndefined(); })) {
                return tool;
            }
        }
    }
    return std::nullopt;
}

ConnectionFile readToolExport(Tool tool, const QJsonArray& entries)
{
    constexpr std::array readers{std::pair{"Redis Insight", &fromRedisInsight},
                                 std::pair{"Another Redis Desktop Manager", &fromAnotherManager},
                                 std::pair{"Tiny RDM", &fromTinyRdm}, std::pair{"RESP.app", &fromRespApp}};
    const auto& [name, read] = readers.at(static_cast<std::size_t>(tool));
    ConnectionFile file{name};
    collect(entries, read, file.newcomers);
    return file;
}

} // namespace scoreline::inline server
