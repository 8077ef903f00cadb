#include "models/redis/endpoint.h"

#include "models/core/bytes.h"

#include <QRegularExpression>

namespace scoreline {
namespace {

Failure badUrl(const QString& cause)
{
    return fail(ErrorKind::BadInput, cause, tr("Write it as redis://user:password@host:port/database."));
}

/// Leaves a `%` alone unless two hex digits follow, as people paste passwords that were never encoded.
QByteArray percentDecoded(QString text)
{
    static const QRegularExpression strayPercent("%(?![0-9A-Fa-f]{2})");
    return QByteArray::fromPercentEncoding(text.replace(strayPercent, "%25").toUtf8());
}

} // namespace

QString Endpoint::address() const
{
    const QString name = displayText(host.toUtf8());
    const QString place = (host.contains(u':') ? u'[' + name + u']' : name) + u':' + QString::number(port);
    return database == 0 ? place : place + u'/' + QString::number(database);
}

QString Endpoint::userName() const
{
    return user.isEmpty() ? QStringLiteral("default") : displayText(user.toUtf8());
}

Result<Done> Endpoint::validate() const
{
    static const QRegularExpression hostForm(R"(^[^\s/@\[\]]+$)");
    if (!hostForm.match(host).hasMatch() || host.count(u':') == 1) {
        return fail(ErrorKind::BadInput, tr("The host is not a name or an IP address."),
                    tr("Give it alone, such as 127.0.0.1, and the port apart."));
    }
    if (port < 1 || port > 65535) {
        return fail(ErrorKind::BadInput, tr("The port is out of range."), tr("Give 1 to 65535."));
    }
    if (database < 0) {
        return fail(ErrorKind::BadInput, tr("The database number is negative."), tr("Give 0 or more."));
    }
    return Done{};
}

Result<Login> parseRedisUrl(const QString& url)
{
    // The login runs to the last @, so a password may hold / : @ and # as typed.
    static const QRegularExpression parts(R"(^([a-zA-Z+]+)://(?:(.*)@)?([^@]*)$)");
    static const QRegularExpression place(R"(^(?:\[([^\]]+)\]|([^:/?#]*))(?::(\d{1,9}))?(?:/(\d{0,9}))?$)");
    const QRegularExpressionMatch whole = parts.match(url.trimmed());
    const QString scheme = whole.captured(1).toLower();
    if (scheme == "rediss" || scheme == "valkeys" || scheme == "unix") {
        return fail(ErrorKind::BadInput,
                    tr("This release connects over plain TCP only, not TLS or Unix sockets."),
                    tr("Use a redis:// address, or a local tunnel to the server."));
    }
    if (scheme != "redis" && scheme != "valkey") {
        return badUrl(tr("The URL does not start with redis://."));
    }
    const QRegularExpressionMatch where = place.match(whole.captured(3));
    if (!where.hasMatch()) {
        return badUrl(tr("The URL's host, port or database cannot be read."));
    }

    Login login;
    if (const QString host = where.captured(1) + where.captured(2); !host.isEmpty()) {
        login.endpoint.host = host;
    }
    if (where.hasCaptured(3)) {
        login.endpoint.port = where.captured(3).toInt();
    }
    login.endpoint.database = where.captured(4).toInt();
    // As in redis-cli, a login without a colon is a password.
    const QString credentials = whole.captured(2);
    const qsizetype colon = credentials.indexOf(u':');
    login.endpoint.user = QString::fromUtf8(percentDecoded(credentials.left(std::max<qsizetype>(colon, 0))));
    login.password = percentDecoded(credentials.mid(colon + 1));
    return login.endpoint.validate().map([&](Done) { return login; });
}

} // namespace scoreline
