#include "models/server/redis/endpoint.h"

#include "models/base/values/bytes.h"

#include <QRegularExpression>

namespace scoreline::inline server {
namespace {

constexpr qsizetype maxMappingLength = 8192;
constexpr int maxPort = 65535;

bool isHost(const QString& host)
{
    static const QRegularExpression form(R"(\A[^\s\x00-\x1f/@\[\]]+\z)");
    return form.match(host).hasMatch() && host.count(u':') != 1;
}

Result<Done> validateRoute(const Endpoint& endpoint)
{
    static const QRegularExpression destination(R"(\A[^\s\x00-\x1f-][^\s\x00-\x1f]*\z)");
    if (!endpoint.sshDestination.isEmpty() && !destination.match(endpoint.sshDestination).hasMatch()) {
        return fail(
            ErrorKind::BadInput, tr("The SSH destination is not a valid host."),
            tr("Give user@host, ssh://user@host:port, or a Host from your SSH config. Options belong in "
               "that config."));
    }
    if (!endpoint.socketPath.isEmpty() &&
        (endpoint.tls || endpoint.sentinel || !endpoint.sshDestination.isEmpty())) {
        return fail(ErrorKind::BadInput, tr("A Unix socket cannot be used with TLS, SSH or a Sentinel."),
                    tr("Give a host and a port for those."));
    }
    if (endpoint.sentinel && endpoint.sentinel->primaryName.isEmpty()) {
        return fail(ErrorKind::BadInput, tr("The Sentinel's name for the primary is missing."),
                    tr("Give the name from its \"sentinel monitor\" line, such as mymaster."));
    }
    if (endpoint.tls && endpoint.tls->certificateFile.isEmpty() && !endpoint.tls->keyFile.isEmpty()) {
        return fail(ErrorKind::BadInput, tr("A TLS key was given without its certificate."),
                    tr("Give the client certificate too."));
    }
    return Done{};
}

std::optional<NodeAddress> nodeIn(const QString& text)
{
    static const QRegularExpression form(R"(\A(?:\[([^\]]+)\]|([^:/?#]+))(?::(\d{1,9}))?\z)");
    const QRegularExpressionMatch parts = form.match(text);
    const NodeAddress node{parts.captured(1) + parts.captured(2), parts.captured(3).toInt()};
    return isHost(node.host) && node.port <= maxPort ? std::optional(node) : std::nullopt;
}

} // namespace

QString NodeAddress::text() const
{
    const QString name = displayText(host.toUtf8());
    const QString bare = host.contains(u':') ? u'[' + name + u']' : name;
    return port == 0 ? bare : bare + u':' + QString::number(port);
}

QString AddressMapping::text() const
{
    return announced.text() + u'=' + reachable.text();
}

QString Endpoint::address() const
{
    QString place = socketPath.isEmpty() ? NodeAddress{host, port}.text() : displayText(socketPath.toUtf8());
    if (database != 0) {
        place +=
            (socketPath.isEmpty() ? QStringLiteral("/") : QStringLiteral("?db=")) + QString::number(database);
    }
    // Not translated, because stored files are looked up by this text.
    if (sentinel) {
        place = displayText(sentinel->primaryName.toUtf8()) + " at " + place;
    }
    return sshDestination.isEmpty() ? place : place + " via " + displayText(sshDestination.toUtf8());
}

QString Endpoint::userName() const
{
    return user.isEmpty() ? QStringLiteral("default") : displayText(user.toUtf8());
}

Result<Done> Endpoint::validate() const
{
    if (!isHost(host)) {
        return fail(ErrorKind::BadInput, tr("The host is not a name or an IP address."),
                    tr("Give only the host, such as 127.0.0.1, and give the port separately."));
    }
    if (port < 1 || port > maxPort) {
        return fail(ErrorKind::BadInput, tr("The port is out of range."), tr("Give 1 to 65535."));
    }
    if (database < 0) {
        return fail(ErrorKind::BadInput, tr("The database number is negative."), tr("Give 0 or more."));
    }
    return validateRoute(*this);
}

Result<AddressMapping> parseAddressMapping(const QString& text)
{
    const QStringList sides = text.left(maxMappingLength).split(u'=');
    const std::optional<NodeAddress> announced = nodeIn(sides.first().trimmed());
    const std::optional<NodeAddress> reachable = nodeIn(sides.last().trimmed());
    if (sides.size() != 2 || !announced || !reachable) {
        return fail(ErrorKind::BadInput,
                    tr("\"%1\" is not an address mapping.").arg(previewText(text.toUtf8())),
                    tr("Write it as 10.0.0.5:6379=localhost:7001, or without ports to map a whole host."));
    }
    return AddressMapping{*announced, *reachable};
}

} // namespace scoreline::inline server
