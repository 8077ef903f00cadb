#include "models/server/redis/url_options.h"

#include <QRegularExpression>

namespace scoreline::inline server {
namespace {

constexpr int usualSentinelPort = 26379;

/// `TLS_CA_File` and `sslCaFile` both give `tlscafile`.
QString plainName(const QString& name)
{
    static const QRegularExpression separator("[_.-]");
    return name.toLower().remove(separator).replace("ssl", "tls");
}

QRegularExpression whole(const QString& pattern)
{
    return QRegularExpression(QRegularExpression::anchoredPattern(pattern));
}

const QRegularExpression& namesThatSkipVerification()
{
    static const QRegularExpression names = whole("(tls)?(insecure|(insecure)?skipverify|noverify)");
    return names;
}

std::optional<bool> switchIn(const QByteArray& value)
{
    static const QRegularExpression on = whole("true|1|yes|y|on|enabled?|tls|ssl|rediss|valkeys|"
                                               "(cert_)?(required?|optional)|2|full|ca|(verify_)?peer");
    static const QRegularExpression off =
        whole("false|0|no|n|off|disabled?|tcp|unix|redis|valkey|(cert_|verify_)?none");
    const QString word = QString::fromUtf8(value).trimmed().toLower();
    if (!word.contains(on) && !word.contains(off)) {
        return std::nullopt;
    }
    return word.contains(on);
}

} // namespace

std::optional<UrlPart> partNamed(const QString& name)
{
    static const QList<std::pair<QRegularExpression, UrlPart>> names{
        {whole("port"), UrlPart::Port},
        {whole("(db|database)(index|num|number)?|virtualhost"), UrlPart::Database},
        {whole("user(name)?"), UrlPart::User},
        {whole("pass(word|wd)?|pwd|auth(token)?"), UrlPart::Password},
        {whole("(use|enable|require|is)?tls(enabled?|required|mode)?|secure|scheme"), UrlPart::UsesTls},
        {whole("(tls)?(certreqs|verify(peer|mode)?|rejectunauthorized)"), UrlPart::Verifies},
        {namesThatSkipVerification(), UrlPart::Verifies},
        {whole("(tls)?ca(certs?)?(file|path|dir)?"), UrlPart::CaFile},
        {whole("(tls)?(client)?cert(file|path)?"), UrlPart::CertificateFile},
        {whole("(tls(client)?|client)key(file|path)?|keyfile"), UrlPart::KeyFile},
        {whole("tls(key)?(password|passphrase)"), UrlPart::KeyPassphrase},
        {whole("(tls)?(sni|servername)"), UrlPart::ServerName},
        {whole("(sentinel)?master(name|id|set)?|sentinel(service|name)"), UrlPart::PrimaryName},
        {whole("sentineluser(name)?"), UrlPart::SentinelUser},
        {whole("sentinelpass(word)?"), UrlPart::SentinelPassword}};
    const QString plain = plainName(name);
    for (const auto& [form, part] : names) {
        if (plain.contains(form)) {
            return part;
        }
    }
    return std::nullopt;
}

bool isClientTuning(const QString& name)
{
    // The host name is checked whenever the certificate is, which is at least as strict as was requested.
    static const QRegularExpression tuning(
        "timeout|retry|retries|backoff|pool|keepalive|healthcheck|idle|lifetime|buffersize|"
        R"(\A(family|protocol|(client|connection|lib|library)?name|(lib|library)version|(key)?prefix|)"
        "decoderesponses|encoding(errors)?|charset|max(active)?conn(ection)?s|lazy(connect)?|persistent|"
        "(tcp)?nodelay|abortconnect|enable(readycheck|offlinequeue)|tlscheckhostname)\\z");
    return plainName(name).contains(tuning);
}

Result<QByteArray> readOptionValue(const QString& name, const QByteArray& value)
{
    static const QRegularExpression number = whole(R"(\d{1,9})");
    switch (partNamed(name).value_or(UrlPart::Host)) {
    case UrlPart::Port:
    case UrlPart::Database:
        if (!QString::fromUtf8(value).trimmed().contains(number)) {
            return fail(ErrorKind::BadInput, tr("is not a number."));
        }
        return QByteArray::number(value.trimmed().toInt());
    case UrlPart::UsesTls:
    case UrlPart::Verifies:
        if (const std::optional<bool> isOn = switchIn(value)) {
            return QByteArray(*isOn != plainName(name).contains(namesThatSkipVerification()) ? "1" : "0");
        }
        return fail(ErrorKind::BadInput, tr("is neither true nor false."));
    case UrlPart::CaFile:
    case UrlPart::CertificateFile:
    case UrlPart::KeyFile:
        // The second is how a PEM file starts in Base64. A key must not reach the profiles file.
        if (value.contains("-----BEGIN") || value.startsWith("LS0tLS1")) {
            return fail(ErrorKind::BadInput, tr("holds a key or a certificate instead of a file path."));
        }
        return value;
    default:
        return value;
    }
}

bool isAboutTls(UrlPart part)
{
    return part >= UrlPart::UsesTls && part <= UrlPart::ServerName;
}

Login loginFromParts(const UrlParts& parts)
{
    const auto text = [&](UrlPart part) { return QString::fromUtf8(parts.value(part)); };
    Login login{.password = parts.value(UrlPart::Password),
                .sentinelPassword = parts.value(UrlPart::SentinelPassword),
                .keyPassphrase = parts.value(UrlPart::KeyPassphrase)};
    Endpoint& endpoint = login.endpoint;
    if (parts.contains(UrlPart::PrimaryName) || parts.contains(UrlPart::SentinelUser) ||
        parts.contains(UrlPart::SentinelPassword)) {
        endpoint.sentinel = {text(UrlPart::PrimaryName), text(UrlPart::SentinelUser)};
        endpoint.port = usualSentinelPort;
    }
    endpoint.host = parts.contains(UrlPart::Host) ? text(UrlPart::Host) : endpoint.host;
    endpoint.socketPath = text(UrlPart::Socket);
    if (parts.contains(UrlPart::Port) && endpoint.socketPath.isEmpty()) {
        endpoint.port = text(UrlPart::Port).toInt();
    }
    endpoint.database = text(UrlPart::Database).toInt();
    endpoint.user = text(UrlPart::User);
    if (parts.value(UrlPart::UsesTls) != "0" && std::any_of(parts.keyBegin(), parts.keyEnd(), isAboutTls)) {
        endpoint.tls = {text(UrlPart::CaFile), text(UrlPart::CertificateFile), text(UrlPart::KeyFile),
                        text(UrlPart::ServerName), parts.value(UrlPart::Verifies) != "0"};
    }
    return login;
}

} // namespace scoreline::inline server
