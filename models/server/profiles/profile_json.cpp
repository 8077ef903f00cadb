#include "models/server/profiles/profile_json.h"

#include "models/base/values/bytes.h"

#include <QJsonArray>

namespace scoreline::inline server {
namespace {

using Types = QMap<QString, QJsonValue::Type>;

const Types& firstFormatFields()
{
    static const Types fields{{"id", QJsonValue::String},         {"name", QJsonValue::String},
                              {"host", QJsonValue::String},       {"port", QJsonValue::Double},
                              {"database", QJsonValue::Double},   {"user", QJsonValue::String},
                              {"has_password", QJsonValue::Bool}, {"scope", QJsonValue::Array},
                              {"allow_writes", QJsonValue::Bool}};
    return fields;
}

const Types& secondFormatFields()
{
    static const Types fields{{"socket", QJsonValue::String},     {"tls", QJsonValue::Object},
                              {"ssh", QJsonValue::String},        {"sentinel", QJsonValue::Object},
                              {"address_map", QJsonValue::Array}, {"colour", QJsonValue::String}};
    return fields;
}

Failure damaged(const QString& cause)
{
    return fail(ErrorKind::BadInput, cause, tr("Repair the file, or move it away to start a new one."));
}

/// A "tls" that is misspelt or damaged must not turn into a plain connection.
Result<Done> checkFields(const QJsonObject& object, const Types& types)
{
    for (auto field = object.begin(); field != object.end(); ++field) {
        const QString name = previewText(field.key().toUtf8(), 40);
        if (!types.contains(field.key())) {
            return damaged(tr("\"%1\" is not a known profile field.").arg(name));
        }
        if (field.value().type() != types[field.key()]) {
            return damaged(tr("\"%1\" has the wrong kind of value.").arg(name));
        }
    }
    return Done{};
}

Result<Done> checkShape(QJsonObject object, int format)
{
    Types types = secondFormatFields();
    if (format == 1) {
        // Format 1 never validated its own fields or unknown ones.
        for (const QString& name : object.keys()) {
            if (!types.contains(name)) {
                object.remove(name);
            }
        }
    }
    types.insert(firstFormatFields());
    return checkFields(object, types)
        .and_then([&](Done) {
            return checkFields(object.value("tls").toObject(), {{"ca_file", QJsonValue::String},
                                                                {"certificate_file", QJsonValue::String},
                                                                {"key_file", QJsonValue::String},
                                                                {"server_name", QJsonValue::String},
                                                                {"verify", QJsonValue::Bool},
                                                                {"has_passphrase", QJsonValue::Bool}});
        })
        .and_then([&](Done) {
            return checkFields(object.value("sentinel").toObject(), {{"primary", QJsonValue::String},
                                                                     {"user", QJsonValue::String},
                                                                     {"has_password", QJsonValue::Bool}});
        });
}

Result<Done> readRoute(const QJsonObject& object, Endpoint& endpoint)
{
    endpoint.socketPath = object["socket"].toString();
    endpoint.sshDestination = object["ssh"].toString();
    if (const QJsonValue tls = object["tls"]; tls.isObject()) {
        endpoint.tls = {tls["ca_file"].toString(), tls["certificate_file"].toString(),
                        tls["key_file"].toString(), tls["server_name"].toString(),
                        tls["verify"].toBool(true)};
    }
    if (const QJsonValue sentinel = object["sentinel"]; sentinel.isObject()) {
        endpoint.sentinel = {sentinel["primary"].toString(), sentinel["user"].toString()};
    }
    for (const QJsonValueConstRef entry : object["address_map"].toArray()) {
        const Result<AddressMapping> mapping = parseAddressMapping(entry.toString());
        if (!mapping) {
            return fail(mapping.error());
        }
        endpoint.addressMap.append(*mapping);
    }
    return endpoint.validate();
}

void writeRoute(const Profile& profile, QJsonObject& object)
{
    const Endpoint& endpoint = profile.endpoint;
    if (!endpoint.socketPath.isEmpty()) {
        object["socket"] = endpoint.socketPath;
    }
    if (!endpoint.sshDestination.isEmpty()) {
        object["ssh"] = endpoint.sshDestination;
    }
    if (endpoint.tls) {
        object["tls"] = QJsonObject{{"ca_file", endpoint.tls->caFile},
                                    {"certificate_file", endpoint.tls->certificateFile},
                                    {"key_file", endpoint.tls->keyFile},
                                    {"server_name", endpoint.tls->serverName},
                                    {"verify", endpoint.tls->verifies},
                                    {"has_passphrase", profile.needs.contains(Secret::KeyPassphrase)}};
    }
    if (endpoint.sentinel) {
        object["sentinel"] = QJsonObject{{"primary", endpoint.sentinel->primaryName},
                                         {"user", endpoint.sentinel->user},
                                         {"has_password", profile.needs.contains(Secret::SentinelPassword)}};
    }
    QJsonArray map;
    for (const AddressMapping& mapping : endpoint.addressMap) {
        map.append(mapping.text());
    }
    if (!map.isEmpty()) {
        object["address_map"] = map;
    }
}

/// Holds only those fields of format 2 that the profile uses.
QJsonObject profileJson(const Profile& profile)
{
    QJsonArray scope;
    for (const QByteArray& glob : profile.policy.scope) {
        scope.append(displayText(glob));
    }
    QJsonObject object{{"name", profile.name},
                       {"host", profile.endpoint.host},
                       {"port", profile.endpoint.port},
                       {"database", profile.endpoint.database},
                       {"user", profile.endpoint.user},
                       {"has_password", profile.needs.contains(Secret::Password)},
                       {"scope", scope},
                       {"allow_writes", !profile.policy.readOnly}};
    if (!profile.id.isEmpty()) {
        object["id"] = profile.id;
    }
    if (profile.colour != ProfileColour::None) {
        object["colour"] = colourId(profile.colour);
    }
    writeRoute(profile, object);
    return object;
}

} // namespace

QJsonObject profileFileJson(const QList<Profile>& profiles)
{
    int format = 1;
    QJsonArray entries;
    for (const Profile& profile : profiles) {
        const QJsonObject entry = profileJson(profile);
        for (const QString& name : entry.keys()) {
            format = secondFormatFields().contains(name) ? newestProfileFormat : format;
        }
        entries.append(entry);
    }
    return {{"format", format}, {"profiles", entries}};
}

Result<Profile> profileFromJson(const QJsonObject& object, int format)
{
    Profile profile{.id = object["id"].toString(),
                    .name = object["name"].toString(),
                    .endpoint = {.host = object["host"].toString(),
                                 .port = object["port"].toInt(),
                                 .database = object["database"].toInt(-1),
                                 .user = object["user"].toString()},
                    .policy = {.readOnly = !object["allow_writes"].toBool()}};
    // A scope that cannot be read must not turn into "every key".
    if (profile.name.isEmpty() || !object["scope"].isArray()) {
        return damaged(tr("Its name or its scope list is missing."));
    }
    for (const QJsonValueConstRef glob : object["scope"].toArray()) {
        profile.policy.scope.append(unescapeBytes(glob.toString().toUtf8()));
    }
    for (const auto& [secret, flag] :
         {std::pair{Secret::Password, object["has_password"]},
          std::pair{Secret::SentinelPassword, object["sentinel"]["has_password"]},
          std::pair{Secret::KeyPassphrase, object["tls"]["has_passphrase"]}}) {
        if (flag.toBool()) {
            profile.needs.insert(secret);
        }
    }
    return checkShape(object, format)
        .and_then([&](Done) { return readRoute(object, profile.endpoint); })
        .and_then([&](Done) { return parseColour(object["colour"].toString("none")); })
        .map([&](ProfileColour colour) {
            profile.colour = colour;
            return profile;
        });
}

} // namespace scoreline::inline server
