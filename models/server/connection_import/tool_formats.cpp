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

/// The tools also write numbers as strings. -1 if the value is not a number.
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

/// The profile colour nearest to `#rrggbb`, by hue.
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

ImportedConnection importedConnectionAt(const QJsonValue& name, const QJsonValue& host,
                                        const QJsonValue& port, const QJsonValue& database)
{
    ImportedConnection candidate{.profile = {.name = textOf(name)}};
    Endpoint& endpoint = candidate.profile.endpoint;
    endpoint.host = textOf(host).trimmed().isEmpty() ? endpoint.host : textOf(host).trimmed();
    endpoint.port = numberOf(port, endpoint.port);
    endpoint.database = numberOf(database, 0);
    return candidate;
}

void setLogin(ImportedConnection& candidate, const QJsonValue& user, const QJsonValue& password)
{
    candidate.profile.endpoint.user = textOf(user);
    candidate.secrets[Secret::Password] = textOf(password).toUtf8();
}

/// In all these tools the main login is then the Sentinel's, and the primary's is stored separately.
void goThroughSentinel(ImportedConnection& candidate, const QJsonValue& primaryName,
                       const QJsonValue& primaryUser, const QJsonValue& primaryPassword)
{
    candidate.profile.endpoint.sentinel = {textOf(primaryName), candidate.profile.endpoint.user};
    candidate.secrets[Secret::SentinelPassword] = candidate.secrets.value(Secret::Password);
    setLogin(candidate, primaryUser, primaryPassword);
}

struct SshLogin {
    QJsonValue host;
    QJsonValue port;
    QJsonValue user;
    QJsonValue password;
    /// A path, or the key itself.
    QJsonValue key;
};

void goThroughSsh(ImportedConnection& candidate, const SshLogin& ssh)
{
    const QString host = textOf(ssh.host).trimmed();
    const QString user = textOf(ssh.user).isEmpty() ? QString() : textOf(ssh.user) + u'@';
    const int port = numberOf(ssh.port, usualSshPort);
    if (host.isEmpty() || port < 1) {
        candidate.skipReason = tr("Its SSH host or port cannot be read.");
    }
    candidate.profile.endpoint.sshDestination =
        port == usualSshPort ? user + host : "ssh://" + user + NodeAddress{host, port}.text();
    if (!textOf(ssh.password).isEmpty()) {
        candidate.notes.append(tr("The SSH password is not imported: ssh must log in with a key."));
    }
    if (const QString key = textOf(ssh.key); !key.isEmpty()) {
        const bool isPath = !key.contains("-----") && !key.contains(u'\n');
        candidate.notes.append(tr("The SSH key %1 is not imported: add it to your agent or your SSH config.")
                                   .arg(isPath ? previewText(key.toUtf8()) : tr("in the file")));
    }
}

/// Returns the path that the certificates will have. The rest of the text is dropped, as it may hold a key.
QString keepCertificates(ImportedConnection& candidate, const QJsonValue& pem)
{
    static const QRegularExpression block(
        R"(-----BEGIN CERTIFICATE-----[A-Za-z0-9+/=\s]++-----END CERTIFICATE-----)");
    QByteArray certificates;
    for (auto found = block.globalMatch(pem.toString()); found.hasNext();) {
        certificates += found.next().captured().toLatin1() + '\n';
    }
    if (certificates.isEmpty()) {
        if (!pem.toString().isEmpty()) {
            candidate.notes.append(
                tr("A certificate in the file cannot be read: choose its file under TLS."));
        }
        return {};
    }
    const QByteArray digest = QCryptographicHash::hash(certificates, QCryptographicHash::Sha256);
    const QString path = dataPath("certificates/" + QString::fromLatin1(digest.left(12).toHex()) + ".pem");
    candidate.certificates.insert(path, certificates);
    return path;
}

/// A certificate or key that was pasted where its path belongs must not reach the profiles file.
QString pathOf(ImportedConnection& candidate, const QJsonValue& value)
{
    if (value.toString().contains("-----BEGIN")) {
        candidate.notes.append(
            tr("The file has a key or certificate where its path should be: choose its file under TLS."));
        return {};
    }
    return value.toString();
}

void useTls(ImportedConnection& candidate, TlsSettings tls)
{
    if (tls.certificateFile.isEmpty() && !std::exchange(tls.keyFile, {}).isEmpty()) {
        candidate.notes.append(tr("The TLS key has no certificate, and was left out."));
    }
    candidate.profile.endpoint.tls = tls;
}

QString nowVerifiedNote()
{
    return tr("The server's certificate was not verified before, and will be now.");
}

ImportedConnection fromRedisInsight(const QJsonValue& entry)
{
    ImportedConnection candidate =
        importedConnectionAt(entry["name"], entry["host"], entry["port"], entry["db"]);
    setLogin(candidate, entry["username"], entry["password"]);
    if (const QJsonValue primary = entry["sentinelMaster"]; primary.isObject()) {
        goThroughSentinel(candidate, primary["name"], primary["username"], primary["password"]);
    }
    if (isOn(entry["tls"])) {
        const QJsonValue verifies = entry["verifyServerCert"];
        useTls(candidate, {keepCertificates(candidate, entry["caCert"]["certificate"]),
                           keepCertificates(candidate, entry["clientCert"]["certificate"]),
                           {},
                           textOf(entry["tlsServername"]),
                           verifies.toBool(true)});
        if (!verifies.isBool()) {
            candidate.notes.append(nowVerifiedNote());
        }
        if (entry["clientCert"].isObject()) {
            candidate.notes.append(
                tr("The client certificate's private key is not imported: choose its file under TLS."));
        }
    }
    if (const QJsonValue ssh = entry["sshOptions"]; isOn(entry["ssh"])) {
        goThroughSsh(candidate,
                     {ssh["host"], ssh["port"], ssh["username"], ssh["password"], ssh["privateKey"]});
    }
    return candidate;
}

ImportedConnection fromAnotherManager(const QJsonValue& entry)
{
    ImportedConnection candidate =
        importedConnectionAt(entry["name"], entry["host"], entry["port"], entry["db"]);
    candidate.profile.colour = colourNear(entry["color"]);
    setLogin(candidate, entry["username"], entry["auth"]);
    if (const QJsonValue sentinel = entry["sentinelOptions"]; sentinel.isObject()) {
        // Its one user name is for the primary.
        candidate.profile.endpoint.user.clear();
        goThroughSentinel(candidate, sentinel["masterName"], entry["username"], sentinel["nodePassword"]);
    }
    if (const QJsonValue tls = entry["sslOptions"]; tls.isObject()) {
        useTls(candidate, {pathOf(candidate, tls["ca"]), pathOf(candidate, tls["cert"]),
                           pathOf(candidate, tls["key"]), textOf(tls["servername"])});
        candidate.notes.append(nowVerifiedNote());
    }
    if (const QJsonValue ssh = entry["sshOptions"]; ssh.isObject()) {
        goThroughSsh(candidate,
                     {ssh["host"], ssh["port"], ssh["username"], ssh["password"], ssh["privatekey"]});
    }
    return candidate;
}

ImportedConnection fromTinyRdm(const QJsonValue& entry)
{
    ImportedConnection candidate =
        importedConnectionAt(entry["name"], entry["addr"], entry["port"], entry["last_db"]);
    candidate.profile.colour = colourNear(entry["mark_color"]);
    setLogin(candidate, entry["username"], entry["password"]);
    if (entry["network"] == "unix") {
        candidate.profile.endpoint.socketPath = entry["sock"].toString("/tmp/redis.sock");
    } else if (entry["network"].toString("tcp") != "tcp") {
        candidate.skipReason = tr("Its network is neither tcp nor unix.");
    }
    if (const QJsonValue sentinel = entry["sentinel"]; isOn(sentinel["enable"])) {
        goThroughSentinel(candidate, sentinel["master"], sentinel["username"], sentinel["password"]);
    }
    if (const QJsonValue tls = entry["ssl"]; isOn(tls["enable"])) {
        useTls(candidate, {pathOf(candidate, tls["cafile"]), pathOf(candidate, tls["certfile"]),
                           pathOf(candidate, tls["keyfile"]), textOf(tls["sni"]).trimmed(),
                           !isOn(tls["allow_insecure"])});
    }
    if (const QJsonValue ssh = entry["ssh"]; isOn(ssh["enable"])) {
        goThroughSsh(candidate, {ssh["addr"], ssh["port"], ssh["username"], ssh["password"], ssh["pk_file"]});
    }
    if (numberOf(entry["proxy"]["type"], 0) != 0) {
        candidate.notes.append(tr("The proxy is not imported: the connection is direct, or through SSH."));
    }
    return candidate;
}

ImportedConnection fromRespApp(const QJsonValue& entry)
{
    ImportedConnection candidate = importedConnectionAt(entry["name"], entry["host"], entry["port"], {});
    candidate.profile.colour = colourNear(entry["icon_color"]);
    setLogin(candidate, entry["username"], entry["auth"]);
    // Early versions had no TLS switch, and used TLS if there was a CA certificate.
    if (entry["ssl"].isUndefined() ? !textOf(entry["ssl_ca_cert_path"]).isEmpty() : isOn(entry["ssl"])) {
        useTls(candidate, {pathOf(candidate, entry["ssl_ca_cert_path"]),
                           pathOf(candidate, entry["ssl_local_cert_path"]),
                           pathOf(candidate, entry["ssl_private_key_path"]),
                           {},
                           !isOn(entry["ssl_ignore_all_errors"])});
    }
    if (!textOf(entry["ssh_host"]).isEmpty()) {
        goThroughSsh(candidate, {entry["ssh_host"], entry["ssh_port"], entry["ssh_user"],
                                 entry["ssh_password"], entry["ssh_private_key_path"]});
    }
    return candidate;
}

/// People paste a whole URL where a tool asks for the host. The entry's other fields fill in what it lacks.
ImportedConnection expandUrlInHost(ImportedConnection candidate)
{
    Endpoint& endpoint = candidate.profile.endpoint;
    if (!endpoint.host.contains("://")) {
        return candidate;
    }
    const Result<UrlParts> parts = readRedisUrl(endpoint.host);
    if (!parts) {
        candidate.skipReason = parts.error().cause;
        return candidate;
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
    candidate.secrets.insert(givenSecretsOf(login));
    return candidate;
}

void collect(const QJsonArray& entries, ImportedConnection (*read)(const QJsonValue&),
             QList<ImportedConnection>& candidates)
{
    for (const QJsonValue entry : entries) {
        if (candidates.size() > maxConnectionsInAFile) {
            return;
        }
        if (entry["type"] == "group" || entry["connections"].isArray()) {
            collect(entry["connections"].toArray(), read, candidates);
        } else if (entry["host"].isString() || entry["addr"].isString() || entry["network"].isString()) {
            candidates.append(expandUrlInHost(read(entry)));
        } else {
            candidates.append({.profile = {.name = entry["name"].toString(tr("(unnamed)"))},
                               .skipReason = tr("It has no address.")});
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
            if (std::ranges::any_of(fields,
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
    collect(entries, read, file.candidates);
    return file;
}

} // namespace scoreline::inline server
