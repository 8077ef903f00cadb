#include "models/server/redis/redis_url.h"

#include <QRegularExpression>

namespace scoreline::inline server {
namespace {

constexpr qsizetype maxUrlLength = 8192;
constexpr auto anyCase = QRegularExpression::CaseInsensitiveOption;

struct UrlScheme {
    bool usesTls = false;
    bool isSocket = false;
    bool isSentinel = false;
};

Failure badUrl(const QString& cause)
{
    return fail(
        ErrorKind::BadInput, cause,
        tr("Write it as redis://user:password@host:port/database, the same with rediss:// for TLS, or "
           "unix:///path/to/socket."));
}

/// Leaves a `%` alone unless two hex digits follow, as people paste passwords that were never encoded.
QByteArray percentDecoded(QString text)
{
    static const QRegularExpression strayPercent("%(?![0-9A-Fa-f]{2})");
    return QByteArray::fromPercentEncoding(text.replace(strayPercent, "%25").toUtf8());
}

std::optional<UrlScheme> schemeNamed(const QString& name)
{
    static const QRegularExpression form(
        R"(\A(?:(?:redis|valkey)(s)?(?:[+-](tls|ssl|unix|socket|sentinel))?|(tcp|tls|ssl|unix|sentinel))\z)");
    const QRegularExpressionMatch match = form.match(name.toLower());
    const QString kind = match.captured(2) + match.captured(3);
    return match.hasMatch() ? std::optional(UrlScheme{match.hasCaptured(1) || kind == "tls" || kind == "ssl",
                                                      kind == "unix" || kind == "socket", kind == "sentinel"})
                            : std::nullopt;
}

/// Strips the text around a URL copied from a .env file, a YAML file or a provider's console.
QString unwrapped(const QString& pasted, UrlParts& parts)
{
    static const QRegularExpression lead(
        R"(\A(?:(?:export\s+)?\w+(?:\s*=\s*|:\s+)|(?:redis|valkey)-cli\s+(--tls\s+)?-u\s+)?)");
    static const QRegularExpression quoted(R"(\A["'`“‘](.*)["'`”’][;,]?\z)");
    const QRegularExpressionMatch before = lead.match(pasted);
    if (before.hasCaptured(1)) {
        parts[UrlPart::UsesTls] = "1";
    }
    const QString rest = pasted.mid(before.capturedLength());
    const QRegularExpressionMatch inner = quoted.match(rest);
    return inner.hasMatch() ? inner.captured(1).trimmed() : rest;
}

void readCredentials(const QString& credentials, UrlParts& parts)
{
    // As in redis-cli, a login without a colon is a password.
    const qsizetype colon = credentials.indexOf(u':');
    if (colon > 0) {
        parts[UrlPart::User] = percentDecoded(credentials.left(colon));
    }
    if (colon + 1 < credentials.size()) {
        parts[UrlPart::Password] = percentDecoded(credentials.mid(colon + 1));
    }
}

Result<Done> readSocket(const QString& place, UrlParts& parts)
{
    if (!place.startsWith(u'/') || place.size() < 2) {
        return badUrl(tr("The URL's socket path cannot be read."));
    }
    parts[UrlPart::Socket] = percentDecoded(place);
    return Done{};
}

Result<Done> readHost(const QString& place, bool isSentinel, UrlParts& parts)
{
    static const QString host = R"(\A(?:\[(?<v6>[^\]]+)\]|(?<host>[^:/#,]*))(?::(?<port>\d{1,9}))?)";
    static const QRegularExpression direct(host + R"((?:/(?<db>\d{1,9})?)?\z)");
    // The first Sentinel names the others. Lettuce puts the primary's name last, after a #.
    static const QRegularExpression throughSentinel(
        host + R"((?:,[^/#]+)?(?:/(?!\d+(?:#|\z))(?<name>[^/#]+))?(?:/(?<db>\d{1,9})?)?(?:#(?<last>.+))?\z)");
    const QRegularExpressionMatch match = (isSentinel ? throughSentinel : direct).match(place);
    if (!match.hasMatch() || (isSentinel && match.hasCaptured(u"name") && match.hasCaptured(u"last"))) {
        return badUrl(tr("The URL's host, port or database cannot be read."));
    }
    if (const QString name = match.captured(u"v6") + match.captured(u"host"); !name.isEmpty()) {
        parts[UrlPart::Host] = name.toUtf8();
    }
    for (const auto& [group, part] :
         {std::pair{u"port", UrlPart::Port}, std::pair{u"db", UrlPart::Database}}) {
        if (match.hasCaptured(group)) {
            parts[part] = QByteArray::number(match.captured(group).toInt());
        }
    }
    if (isSentinel) {
        parts[UrlPart::PrimaryName] = percentDecoded(match.captured(u"name") + match.captured(u"last"));
    }
    return Done{};
}

Result<Done> readOption(const QString& option, UrlParts& parts)
{
    static const QRegularExpression form(R"(\A([\w.\[\]-]{1,40})=(.*)\z)");
    const QRegularExpressionMatch match = form.match(option);
    if (!match.hasMatch()) {
        return badUrl(tr("The part of the URL after ? is not a list of name=value pairs."));
    }
    const QString name = match.captured(1);
    const std::optional<UrlPart> part = partNamed(name);
    if (!part && !isClientTuning(name)) {
        return fail(ErrorKind::BadInput,
                    tr("The URL's option %1 is not known, and could change the database or the connection's "
                       "security.")
                        .arg(name),
                    tr("Remove it if it does neither."));
    }
    if (!part || match.capturedLength(2) == 0) {
        return Done{};
    }
    const Result<QByteArray> value = readOptionValue(name, percentDecoded(match.captured(2)));
    if (!value) {
        return fail(ErrorKind::BadInput, tr("The URL's option %1 %2").arg(name, value.error().cause));
    }
    if (!parts.value(*part).isEmpty() && parts[*part] != *value) {
        return fail(ErrorKind::BadInput, tr("The URL's option %1 contradicts another part of it.").arg(name),
                    tr("Keep the one that you mean."));
    }
    parts[*part] = *value;
    return Done{};
}

/// The end of the credentials, or -1. It is the last @, so a password may contain unescaped / : @ ? and #.
Result<qsizetype> endOfLogin(const QString& rest, bool isSocket)
{
    static const QRegularExpression atInOptions(R"((?:\A|@)[\w.\[\]-]+(?::\d+)?(?:/\d*)?\?\w+=.*@)");
    if (isSocket) {
        // A socket's path may hold an @ too.
        return rest.startsWith(u'/') ? -1 : rest.lastIndexOf("@/");
    }
    if (rest.contains(atInOptions)) {
        return fail(ErrorKind::BadInput,
                    tr("The URL has an @ after a ?, so it is not clear where its password ends."),
                    tr("Write an @ in an option as %40, and a ? in a password as %3F."));
    }
    return rest.lastIndexOf(u'@');
}

Result<Done> readAfterScheme(const QString& rest, UrlScheme scheme, UrlParts& parts)
{
    return endOfLogin(rest, scheme.isSocket).and_then([&](qsizetype at) {
        readCredentials(rest.left(std::max<qsizetype>(at, 0)), parts);
        const QString place = rest.mid(at + 1).section(u'?', 0, 0);
        Result<Done> read =
            scheme.isSocket ? readSocket(place, parts) : readHost(place, scheme.isSentinel, parts);
        for (const QString& option : rest.mid(at + 1).section(u'?', 1).split(u'&', Qt::SkipEmptyParts)) {
            read = read.and_then([&](Done) { return readOption(option, parts); });
        }
        return read;
    });
}

} // namespace

Result<UrlParts> readRedisUrl(const QString& url)
{
    if (url.size() > maxUrlLength) {
        return badUrl(tr("The URL is longer than %1 characters.").arg(maxUrlLength));
    }
    // Celery lists a URL for each Sentinel, and Predis writes unix:/path.
    static const QRegularExpression form(R"(\A(?|([a-z+-]+)://|(unix):(?=/))(.*?)(?:;sentinel://.*)?\z)",
                                         anyCase);
    UrlParts parts;
    const QRegularExpressionMatch whole = form.match(unwrapped(url.trimmed(), parts));
    const std::optional<UrlScheme> scheme = schemeNamed(whole.captured(1));
    if (!scheme) {
        return badUrl(tr("The URL does not start with redis://, rediss:// or unix://."));
    }
    if (scheme->usesTls) {
        parts[UrlPart::UsesTls] = "1";
    }
    return readAfterScheme(whole.captured(2), *scheme, parts).map([&](Done) { return parts; });
}

Result<Login> parseRedisUrl(const QString& url)
{
    return readRedisUrl(url).map(loginFromParts).and_then([](const Login& login) {
        return login.endpoint.validate().map([&](Done) { return login; });
    });
}

bool hasRedisScheme(const QString& text)
{
    static const QRegularExpression start(R"(\A((?:redis|valkey|sentinel)[a-z+-]*)://)", anyCase);
    return schemeNamed(start.match(text).captured(1)).has_value();
}

QString urlWithPassword(const Login& login)
{
    return QStringLiteral("redis://%1:%2@%3")
        .arg(login.endpoint.user, QString::fromLatin1(login.password), login.endpoint.address());
}

} // namespace scoreline::inline server
