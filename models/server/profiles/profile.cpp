#include "models/server/profiles/profile.h"

#include "models/base/store/file_lock.h"
#include "models/base/store/json_file.h"
#include "models/base/store/list_file.h"
#include "models/base/store/locations.h"
#include "models/base/values/bytes.h"
#include "models/base/values/number_text.h"
#include "models/server/profiles/profile_json.h"

#include <QFile>
#include <QJsonArray>
#include <QJsonDocument>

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
    const auto found = std::find_if(profiles.begin(), profiles.end(),
                                    [&](const Profile& profile) { return profile.*field == value; });
    return found == profiles.end() ? std::nullopt : std::optional(*found);
}

Result<ProfileList> readProfiles(const QString& path)
{
    if (!QFile::exists(path)) {
        return ProfileList();
    }
    const Result<QJsonObject> content = readListFile(path, newestProfileFormat, "profiles");
    if (!content) {
        return fail(content.error());
    }
    ProfileList list{.lastUsedId = content->value("last_used").toString()};
    for (const QJsonValueConstRef entry : content->value("profiles").toArray()) {
        Result<Profile> profile = profileFromJson(entry.toObject(), content->value("format").toInt());
        if (profile && profile->id.isEmpty()) {
            profile = fail(ErrorKind::BadInput, tr("It has no id."),
                           tr("If this file is an export, move it away and import it."));
        }
        if (!profile) {
            return errorInFile(path, tr("profile %1").arg(list.profiles.size() + 1), profile.error());
        }
        list.profiles.append(*profile);
    }
    return list;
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
    return readProfiles(m_path);
}

Result<Done> ProfileStore::save(const Profile& profile) const
{
    return saveAll({profile});
}

Result<Done> ProfileStore::saveAll(const QList<Profile>& profiles) const
{
    return changeFile(m_path, readProfiles, [&](ProfileList list) -> Result<Done> {
        for (const Profile& profile : profiles) {
            if (Result<Done> added = put(list, profile); !added) {
                return added;
            }
        }
        return write(list);
    });
}

Result<Done> ProfileStore::remove(const QString& id) const
{
    return changeFile(m_path, readProfiles, [&](ProfileList list) {
        list.profiles.removeIf([&](const Profile& profile) { return profile.id == id; });
        return write(list);
    });
}

Result<Done> ProfileStore::setLastUsed(const QString& id) const
{
    if (const Result<ProfileList> saved = load(); saved && saved->lastUsedId == id) {
        return Done{};
    }
    return changeFile(m_path, readProfiles, [&](ProfileList list) {
        list.lastUsedId = id;
        return write(list);
    });
}

Result<Done> ProfileStore::write(const ProfileList& list) const
{
    QJsonObject content = profileFileJson(list.profiles);
    content["last_used"] = list.lastUsedId;
    if (QJsonDocument(content).toJson().size() > maxJsonFileBytes) {
        return fail(ErrorKind::BadInput,
                    tr("The profiles would be over the limit of %1.").arg(byteSizeText(maxJsonFileBytes)),
                    tr("Remove some first."));
    }
    return writeJsonFile(m_path, content);
}

} // namespace scoreline::inline server
