#include "models/server/profiles/profile_json.h"

#include <QJsonArray>

namespace scoreline::inline server {
namespace {

/// A "tls" that is misspelt or damaged is an error, and must not turn into a plain connection.
void readRoute(JsonFields& fields, Profile& profile)
{
    Endpoint& endpoint = profile.endpoint;
    endpoint.socketPath = fields.text("socket");
    endpoint.sshDestination = fields.text("ssh");
    if (JsonFields tls = fields.object("tls"); fields.has("tls")) {
        endpoint.tls = {tls.text("ca_file"), tls.text("certificate_file"), tls.text("key_file"),
                        tls.text("server_name"), tls.flag("verify", true)};
        if (tls.flag("has_passphrase")) {
            profile.needs.insert(Secret::KeyPassphrase);
        }
        tls.refuseOtherFields();
    }
    if (JsonFields sentinel = fields.object("sentinel"); fields.has("sentinel")) {
        endpoint.sentinel = {sentinel.text("primary"), sentinel.text("user")};
        if (sentinel.flag("has_password")) {
            profile.needs.insert(Secret::SentinelPassword);
        }
        sentinel.refuseOtherFields();
    }
    for (const QJsonValue& entry : fields.list("address_map")) {
        endpoint.addressMap.append(
            fields.checked("address_map", parseAddressMapping(entry.toString())).value_or(AddressMapping()));
    }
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
    const QJsonArray map = mappedTo<QJsonArray>(endpoint.addressMap, &AddressMapping::text);
    if (!map.isEmpty()) {
        object["address_map"] = map;
    }
}

QJsonObject profileJson(const Profile& profile)
{

    QJsonObject object{{"name", profile.name},
                       {"host", profile.endpoint.host},
                       {"port", profile.endpoint.port},
                       {"database", profile.endpoint.database},
                       {"user", profile.endpoint.user},
                       {"has_password", profile.needs.contains(Secret::Password)},
                       {"scope", bytesListJson(profile.policy.scope)},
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
    const QJsonArray entries = mappedTo<QJsonArray>(profiles, profileJson);
    return {{"format", newestProfileFormat}, {"profiles", entries}};
}

Profile readProfile(JsonFields& fields, int format)
{
    fields.require({"name"});
    // A scope that cannot be read must not turn into "every key".
    if (!fields.has("scope")) {
        fields.report("scope", tr("It is missing."));
    }
    Profile profile{.id = fields.text("id"),
                    .name = fields.text("name"),
                    .endpoint = {.host = fields.text("host"),
                                 .port = fields.take("port").toInt(),
                                 .database = fields.take("database").toInt(-1),
                                 .user = fields.text("user")},
                    .policy = {.readOnly = !fields.flag("allow_writes"), .scope = fields.bytesList("scope")},
                    .colour =
                        fields.parsed<ProfileColour>("colour", parseColour).value_or(ProfileColour::None)};
    if (fields.flag("has_password")) {
        profile.needs.insert(Secret::Password);
    }
    readRoute(fields, profile);
    // Format 1 allows unknown fields.
    if (format > 1) {
        fields.refuseOtherFields();
    }
    fields.checked({}, profile.endpoint.validate());
    return profile;
}

} // namespace scoreline::inline server
