#include "models/profiles/profile.h"

#include "models/core/bytes.h"
#include "models/store/json_file.h"
#include "models/store/locations.h"
#include "models/store/repeated_field.h"

#include <QFile>
#include <QJsonArray>

namespace scoreline {
namespace {

constexpr int profileFormat = 1;

QJsonObject toJson(const Profile& profile)
{
    QJsonArray scope;
    for (const QByteArray& glob : profile.policy.scope) {
        scope.append(displayText(glob));
    }
    return {{"id", profile.id},
            {"name", profile.name},
            {"host", profile.endpoint.host},
            {"port", profile.endpoint.port},
            {"database", profile.endpoint.database},
            {"user", profile.endpoint.user},
            {"has_password", profile.hasPassword},
            {"scope", scope},
            {"allow_writes", !profile.policy.readOnly}};
}

Result<Profile> fromJson(const QJsonObject& object)
{
    Profile profile{.id = object["id"].toString(),
                    .name = object["name"].toString(),
                    .endpoint = {.host = object["host"].toString(),
                                 .port = object["port"].toInt(),
                                 .database = object["database"].toInt(-1),
                                 .user = object["user"].toString()},
                    .policy = {.readOnly = !object["allow_writes"].toBool()},
                    .hasPassword = object["has_password"].toBool()};
    // A scope that cannot be read must not turn into "every key".
    if (profile.id.isEmpty() || profile.name.isEmpty() || !object["scope"].isArray()) {
        return fail(ErrorKind::BadInput, tr("It lacks its id, its name or its scope list."),
                    tr("Repair the file, or move it away to start anew."));
    }
    for (const QJsonValueConstRef glob : object["scope"].toArray()) {
        profile.policy.scope.append(unescapeBytes(glob.toString().toUtf8()));
    }
    return profile.endpoint.validate().map([&](Done) { return profile; });
}

std::optional<Profile> find(const QList<Profile>& profiles, QString Profile::*field, const QString& value)
{
    const auto found = std::find_if(profiles.begin(), profiles.end(),
                                    [&](const Profile& profile) { return profile.*field == value; });
    return found == profiles.end() ? std::nullopt : std::optional(*found);
}

} // namespace

Profile Profile::blank()
{
    return {.id = QString::fromLatin1(randomHex(8))};
}

Profile Profile::forCourse()
{
    Profile profile = blank();
    profile.name = tr("AtlasMart course");
    profile.endpoint.user = "atlasmart-app";
    profile.policy.scope = {"atlasmart:ch06:*"};
    return profile;
}

std::optional<Profile> ProfileList::named(const QString& name) const
{
    return find(profiles, &Profile::name, name);
}

std::optional<Profile> ProfileList::withId(const QString& id) const
{
    return find(profiles, &Profile::id, id);
}

QString ProfileStore::defaultPath()
{
    return settingsPath("profiles.json");
}

Result<ProfileList> ProfileStore::load() const
{
    if (!QFile::exists(m_path)) {
        return ProfileList();
    }
    const Result<QJsonObject> content = readJsonFile(m_path, profileFormat);
    if (!content) {
        return fail(content.error());
    }
    if (const Result<Done> unique = refuseRepeatedFields(m_path); !unique) {
        return fail(unique.error());
    }
    if (!content->value("profiles").isArray()) {
        return faultInFile(m_path, "\"profiles\"",
                           Error(ErrorKind::BadInput, tr("It must be a list of profiles.")));
    }
    ProfileList list{.lastUsedId = content->value("last_used").toString()};
    for (const QJsonValueConstRef entry : content->value("profiles").toArray()) {
        const Result<Profile> profile = fromJson(entry.toObject());
        if (!profile) {
            return faultInFile(m_path, tr("profile %1").arg(list.profiles.size() + 1), profile.error());
        }
        list.profiles.append(*profile);
    }
    return list;
}

Result<Done> ProfileStore::save(const Profile& profile) const
{
    if (profile.name.trimmed().isEmpty()) {
        return fail(ErrorKind::BadInput, tr("The profile has no name."), tr("Give it one."));
    }
    return profile.endpoint.validate()
        .and_then([this](Done) { return load(); })
        .and_then([&](ProfileList list) -> Result<Done> {
            if (list.named(profile.name).value_or(profile).id != profile.id) {
                return fail(
                    ErrorKind::BadInput,
                    tr("There is already a profile named \"%1\".").arg(previewText(profile.name.toUtf8())),
                    tr("Choose another name."));
            }
            if (const std::optional<Profile> known = list.withId(profile.id)) {
                list.profiles.replace(list.profiles.indexOf(*known), profile);
            } else {
                list.profiles.append(profile);
            }
            return write(list);
        });
}

Result<Done> ProfileStore::remove(const QString& id) const
{
    return load().and_then([&](ProfileList list) {
        list.profiles.removeIf([&](const Profile& profile) { return profile.id == id; });
        return write(list);
    });
}

Result<Done> ProfileStore::setLastUsed(const QString& id) const
{
    return load().and_then([&](ProfileList list) {
        return std::exchange(list.lastUsedId, id) == id ? Result<Done>(Done{}) : write(list);
    });
}

Result<Done> ProfileStore::write(const ProfileList& list) const
{
    QJsonArray entries;
    for (const Profile& profile : list.profiles) {
        entries.append(toJson(profile));
    }
    return writeJsonFile(m_path,
                         {{"format", profileFormat}, {"last_used", list.lastUsedId}, {"profiles", entries}});
}

} // namespace scoreline
