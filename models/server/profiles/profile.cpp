#include "models/server/profiles/profile.h"

#include "models/base/store/json_store.h"
#include "models/base/values/bytes.h"
#include "models/server/profiles/profile_json.h"

namespace scoreline::inline server {
namespace {

const QStringList& colourIds()
{
    static const QStringList words{"none", "red", "orange", "yellow", "green", "blue", "purple"};
    return words;
}

Result<Done> put(ProfileList& list, const Profile& profile)
{
    if (profile.name.trimmed().isEmpty()) {
        return fail(ErrorKind::BadInput, tr("The profile has no name."), tr("Give it one."));
    }
    if (list.named(profile.name).value_or(profile).id != profile.id) {
        return fail(ErrorKind::BadInput,
                    tr("There is already a profile named \"%1\".").arg(previewText(profile.name.toUtf8())),
                    tr("Choose another name."));
    }
    if (const std::optional<Profile> known = list.withId(profile.id)) {
        list.profiles.replace(list.profiles.indexOf(*known), profile);
    } else {
        list.profiles.append(profile);
    }
    return profile.endpoint.validate();
}

std::optional<Profile> find(const QList<Profile>& profiles, QString Profile::*field, const QString& value)
{
    const auto found =
        std::ranges::find_if(profiles, [&](const Profile& profile) { return profile.*field == value; });
    return found == profiles.end() ? std::nullopt : std::optional(*found);
}

ProfileList readProfileList(JsonFields& file)
{
    ProfileList list{.lastUsedId = file.text("last_used")};
    for (JsonFields& entry : file.entries("profiles", tr("profile %1"))) {
        if (list.profiles.emplaceBack(readProfile(entry, file.take("format").toInt())).id.isEmpty()) {
            entry.report({}, tr("It has no id."),
                         tr("If this file is an export, move it away and import it."));
        }
    }
    return list;
}

QJsonObject profileListJson(const ProfileList& list)
{
    QJsonObject content = profileFileJson(list.profiles);
    content["last_used"] = list.lastUsedId;
    return content;
}

JsonStore<ProfileList> profileFile(const QString& path)
{
    return {path, {newestProfileFormat, readProfileList, profileListJson}};
}

} // namespace

QString colourId(ProfileColour colour)
{
    return colourIds().at(static_cast<qsizetype>(colour));
}

Result<ProfileColour> parseColour(const QString& word)
{
    const qsizetype index = colourIds().indexOf(word.toLower());
    if (index < 0) {
        return fail(ErrorKind::BadInput, tr("\"%1\" is not a colour.").arg(previewText(word.toUtf8())),
                    tr("Use one of %1.").arg(colourIds().join(", ")));
    }
    return static_cast<ProfileColour>(index);
}

void Profile::updateNeededSecrets(const Secrets& given)
{
    for (const Secret secret : allSecrets) {
        const bool isThere = given.contains(secret) ? !given[secret].isEmpty() : needs.contains(secret);
        if (isThere && appliesTo(secret, endpoint)) {
            needs.insert(secret);
        } else {
            needs.erase(secret);
        }
    }
}

Profile Profile::blank()
{
    return {.id = QString::fromLatin1(randomHex(8))};
}

Profile Profile::forCourse()
{
    Profile profile = blank();
    profile.name = tr("AtlasMart course");
    profile.endpoint.user = "atlasmart-app";
    profile.policy.scope = {"atlasmart:ch06:*", "ratelimit:*"};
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
    return profileFile(m_path).read();
}

Result<Done> ProfileStore::save(const Profile& profile) const
{
    return saveAll({profile});
}

Result<Done> ProfileStore::saveAll(const QList<Profile>& profiles) const
{
    const auto putAll = [&](ProfileList& list) {
        Result<Done> added = Done{};
        for (const Profile& profile : profiles) {
            added = added.and_then([&](Done) { return put(list, profile); });
        }
        return added;
    };
    return withoutValue(profileFile(m_path).tryChange(putAll));
}

Result<Done> ProfileStore::remove(const QString& id) const
{
    return withoutValue(profileFile(m_path).change([&](ProfileList& list) {
        list.profiles.removeIf([&](const Profile& profile) { return profile.id == id; });
    }));
}

Result<Done> ProfileStore::setLastUsed(const QString& id) const
{
    if (const Result<ProfileList> saved = load(); saved && saved->lastUsedId == id) {
        return Done{};
    }
    return withoutValue(profileFile(m_path).change([&](ProfileList& list) { list.lastUsedId = id; }));
}

} // namespace scoreline::inline server
