#include "models/server/connection_import/env_file.h"

#include "models/base/values/bytes.h"
#include "models/server/connection_import/env_variables.h"
#include "models/server/redis/redis_url.h"

#include <QDir>
#include <QRegularExpression>

namespace scoreline::inline server {
namespace {

/// Maps the variable that holds a connection's address to the prefix that its other variables share.
using Prefixes = QMap<QString, QString>;

QString shown(const QString& name)
{
    return previewText(name.toUtf8(), 60);
}

/// The URLs, and the hosts that have no URL beside them.
Prefixes addressVariables(const EnvVariables& variables)
{
    static const QRegularExpression urlEnding(R"(_?(?:URL|URI|DSN)\z)");
    static const QRegularExpression namedUrl(R"((?:REDIS|VALKEY)_?(?:URL|URI|DSN)\z)");
    static const QRegularExpression namedHost(
        R"(\A(?!.*(?:SENTINEL|SSH))(\w*(?:REDIS|VALKEY)\w*?)_?(?:HOST(?:NAME)?|ADDR(?:ESS)?|SOCKET)\z)");
    Prefixes urls;
    Prefixes hosts;
    for (const auto [name, value] : variables.asKeyValueRange()) {
        if (!value.isSet() || urls.size() + hosts.size() > 2 * maxConnectionsInAFile) {
            continue;
        }
        if (const QRegularExpressionMatch host = namedHost.match(name); host.hasMatch()) {
            hosts.insert(name, host.captured(1));
        } else if (hasRedisScheme(value.text) || name.contains(namedUrl)) {
            urls.insert(name, QString(name).remove(urlEnding));
        }
    }
    const QStringList withUrl = urls.values();
    hosts.removeIf([&](const Prefixes::iterator& host) { return withUrl.contains(host.value()); });
    urls.insert(hosts);
    return urls;
}

Failure unreadable(const QString& subject, const EnvValue& value)
{
    return fail(ErrorKind::BadInput,
                (value.isIncomplete ? tr("%1 refers to a variable that the file does not set above it.")
                                    : tr("%1 is not UTF-8, or is too long."))
                    .arg(subject));
}

/// A URL, `host`, `host:port` or a socket's path.
Result<UrlParts> readAddressValue(const EnvValue& value)
{
    if (!value.isWhole()) {
        return unreadable(tr("It"), value);
    }
    if (value.text.contains(":/")) {
        return readRedisUrl(value.text);
    }
    const bool isIpv6 =
        value.text.count(u':') > 1 && !value.text.contains(u'[') && !value.text.contains(u'@');
    return readRedisUrl((value.text.startsWith(u'/') ? "unix://" : "redis://") +
                        (isIpv6 ? u'[' + value.text + u']' : value.text));
}

/// Completes one connection from the variables beside its address.
class EnvConnection {
public:
    EnvConnection(const EnvVariables& variables, const Prefixes& prefixes, UrlParts address)
        : m_variables(variables), m_prefixes(prefixes), m_address(address), m_parts(std::move(address))
    {
    }

    /// With `onlyTls`, other variables are ignored: a password could otherwise go to another server.
    Result<Done> take(const QString& prefix, bool onlyTls)
    {
        for (auto variable = m_variables.lowerBound(prefix);
             variable != m_variables.cend() && variable.key().startsWith(prefix); ++variable) {
            const QString& name = variable.key();
            if (!variable->isSet() || belongsToAnother(name, prefix)) {
                continue;
            }
            const QString option = name.mid(prefix.size());
            const std::optional<UrlPart> part = partNamed(option);
            if (part && onlyTls && !isAboutTls(*part)) {
                continue;
            }
            if (Result<Done> taken =
                    part ? takePart(*part, name, option, *variable) : checkUnknown(name, option, *variable);
                !taken) {
                return taken;
            }
        }
        return Done{};
    }

    [[nodiscard]] const UrlParts& parts() const { return m_parts; }

    [[nodiscard]] ImportedConnection candidate(const QString& folder) const
    {
        UrlParts parts = m_parts;
        for (const UrlPart file : {UrlPart::CaFile, UrlPart::CertificateFile, UrlPart::KeyFile}) {
            if (parts.contains(file)) {
                parts[file] = QDir(folder).absoluteFilePath(QString::fromUtf8(parts[file])).toUtf8();
            }
        }
        const Login login = loginFromParts(parts);
        ImportedConnection result{.profile = {.endpoint = login.endpoint, .needs = m_needs},
                                  .secrets = secretsOf(login),
                                  .notes = m_notes};
        if (login.password.isEmpty() && !m_needs.contains(Secret::Password) &&
            m_variables.value("REDIS_PASSWORD").isSet()) {
            result.notes.append(tr("REDIS_PASSWORD was not used, because it may be for another server."));
        }
        return result;
    }

private:
    /// REDIS_CACHE_TLS is not about REDIS_URL if there is a REDIS_CACHE_URL.
    [[nodiscard]] bool belongsToAnother(const QString& name, const QString& prefix) const
    {
        return m_prefixes.contains(name) ||
               (!partNamed(name.mid(prefix.size())) &&
                std::ranges::any_of(m_prefixes, [&](const QString& other) {
                    return other.size() > prefix.size() && name.startsWith(other + u'_');
                }));
    }

    static Result<Done> checkUnknown(const QString& name, const QString& option, const EnvValue& value)
    {
        static const QRegularExpression security("TLS|SSL|CERT|ENCRYPT|SSH|SENTINEL");
        if (!option.contains(security) || isClientTuning(option) ||
            readOptionValue("tls", value.text.toUtf8()) == "0") {
            return Done{};
        }
        return fail(ErrorKind::BadInput,
                    tr("%1 is not known, and could change how the connection is made or secured. Import a "
                       "copy without that line, and set it in the profile.")
                        .arg(shown(name)));
    }

    Result<Done> takePart(UrlPart part, const QString& name, const QString& option, const EnvValue& variable)
    {
        if (part == UrlPart::User && m_address.contains(UrlPart::Password)) {
            return Done{};
        }
        if (part == UrlPart::Password && !variable.isWhole() && !m_parts.contains(part)) {
            m_needs.insert(Secret::Password);
            m_notes.append(tr("%1 could not be read from this file alone.").arg(shown(name)));
            return Done{};
        }
        const Result<QByteArray> value = readOptionValue(option, variable.text.toUtf8());
        const QByteArray before = m_parts.value(part);
        // If two settings disagree, the more secure one wins. Otherwise the URL does.
        const bool isSwitch = part == UrlPart::UsesTls || part == UrlPart::Verifies;
        if (!before.isEmpty() && (!isSwitch || before == "1")) {
            if (value != before) {
                m_notes.append(unusedNote(part).arg(shown(name)));
            }
            return Done{};
        }
        if (!variable.isWhole()) {
            return unreadable(shown(name), variable);
        }
        if (!value) {
            return fail(ErrorKind::BadInput, shown(name) + u' ' + value.error().cause);
        }
        m_parts[part] = *value;
        if (part == UrlPart::Password) {
            m_notes.append(tr("The password was taken from %1.").arg(shown(name)));
        }
        return Done{};
    }

    [[nodiscard]] QString unusedNote(UrlPart part) const
    {
        if (!m_address.contains(part)) {
            return tr("%1 was not used, because it conflicts with another variable.");
        }
        return part == UrlPart::Password ? tr("%1 was not used, because the URL has a password of its own.")
                                         : tr("%1 was not used, because it conflicts with the URL.");
    }

    const EnvVariables& m_variables;
    const Prefixes& m_prefixes;
    UrlParts m_address;
    UrlParts m_parts;
    std::set<Secret> m_needs;
    QStringList m_notes;
};

/// REDIS_TLS and the like apply to every connection, except one that is known to be on a different host from
/// the main one, or has its own TLS switch.
bool followsMainTls(const QString& prefix, const UrlParts& parts, const std::optional<QByteArray>& mainHost)
{
    const bool isElsewhere =
        mainHost && *mainHost != parts.value(UrlPart::Host) && !prefix.startsWith("REDIS");
    return prefix != "REDIS" && !isElsewhere && parts.value(UrlPart::UsesTls) != "0" &&
           !parts.contains(UrlPart::Socket);
}

} // namespace

ConnectionFile readEnvFile(const QString& text, const QString& label, const QString& folder)
{
    const EnvVariables variables = readEnvVariables(text);
    const Prefixes prefixes = addressVariables(variables);
    std::optional<QByteArray> mainHost;
    if (const QString main = prefixes.key("REDIS"); !main.isEmpty()) {
        mainHost = valueOf(readAddressValue(variables[main]).map([](const UrlParts& parts) {
            return parts.value(UrlPart::Host);
        }));
    }
    ConnectionFile file{tr("a .env file")};
    for (const QString& name : prefixes.keys()) {
        const QString prefix = prefixes[name];
        const Result<ImportedConnection> read =
            readAddressValue(variables[name]).and_then([&](const UrlParts& address) {
                EnvConnection connection(variables, prefixes, address);
                return (prefix.isEmpty() ? Done{} : connection.take(prefix, false))
                    .and_then([&](Done) {
                        return followsMainTls(prefix, connection.parts(), mainHost)
                                   ? connection.take("REDIS", true)
                                   : Done{};
                    })
                    .map([&](Done) { return connection.candidate(folder); });
            });
        file.candidates.append(read ? *read : ImportedConnection{.skipReason = read.error().cause});
        file.candidates.last().profile.name = label + u' ' + name;
    }
    return file;
}

} // namespace scoreline::inline server
