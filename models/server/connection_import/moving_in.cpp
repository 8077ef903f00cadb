#include "models/server/connection_import/moving_in.h"

#include "models/base/store/json_file.h"
#include "models/base/store/locations.h"
#include "models/base/values/number_text.h"
#include "models/server/profiles/endpoint_words.h"
#include "models/server/profiles/profile_json.h"

#include <QFileInfo>
#include <QJsonDocument>

namespace scoreline::inline server {
namespace {

void findRoom(Newcomer& newcomer, QHash<QString, Endpoint>& taken)
{
    Profile& profile = newcomer.profile;
    const QString wanted = profile.name;
    for (int number = 2; taken.contains(profile.name); ++number) {
        if (taken[profile.name] == profile.endpoint) {
            newcomer.obstacle = tr("It is there already.");
            newcomer.notes.clear();
            return;
        }
        profile.name = QStringLiteral("%1 (%2)").arg(wanted, QString::number(number));
    }
    if (profile.name != wanted) {
        newcomer.notes.prepend(tr("Renamed, because its name is taken."));
    }
    taken.insert(profile.name, profile.endpoint);
}

} // namespace

Result<ConnectionFile> previewImport(const QString& path, const ProfileStore& store)
{
    return readConnectionFile(path).and_then([&](ConnectionFile file) {
        return store.load().map([&](const ProfileList& saved) {
            QHash<QString, Endpoint> taken;
            for (const Profile& profile : saved.profiles) {
                taken.insert(profile.name, profile.endpoint);
            }
            for (Newcomer& newcomer : file.newcomers) {
                if (!newcomer.obstacle) {
                    findRoom(newcomer, taken);
                }
            }
            return file;
        });
    });
}

QList<Newcomer> importable(const ConnectionFile& file)
{
    QList<Newcomer> chosen = file.newcomers;
    chosen.removeIf([](const Newcomer& newcomer) { return newcomer.obstacle.has_value(); });
    return chosen;
}

QString previewHeadline(const ConnectionFile& file)
{
    const qsizetype count = importable(file).size();
    if (file.newcomers.size() == 1) {
        return (count == 1 ? tr("The connection from %1 can be imported.")
                           : tr("The connection from %1 is left out."))
            .arg(file.source);
    }
    return tr("%1 of %2 connections from %3 can be imported.")
        .arg(countText(count), countText(file.newcomers.size()), file.source);
}

QString summaryOf(const Newcomer& newcomer)
{
    if (newcomer.obstacle) {
        return tr("Left out. %1").arg(*newcomer.obstacle);
    }
    QStringList parts =
        QStringList{newcomer.profile.endpoint.address()} + routeWords(newcomer.profile.endpoint);
    QStringList secrets;
    for (const Secret secret : newcomer.secrets.keys()) {
        secrets.append(secretName(secret));
    }
    if (!secrets.isEmpty()) {
        parts.append(tr("with its %1").arg(secrets.join(tr(" and "))));
    }
    return parts.join(" · ");
}

Task<ImportOutcome> importProfiles(QList<Newcomer> newcomers, ProfileStore store, Passwords passwords)
{
    ImportOutcome outcome;
    for (const Newcomer& newcomer : std::as_const(newcomers)) {
        outcome.profiles.append(newcomer.profile);
        for (const QString& path : newcomer.certificates.keys()) {
            makePrivateFolderFor(path);
            co_await replaceFile(path, newcomer.certificates[path]);
        }
    }
    if (!newcomers.isEmpty()) {
        co_await store.saveAll(outcome.profiles);
    }
    for (const Newcomer& newcomer : std::as_const(newcomers)) {
        // A keychain that is locked would otherwise ask again for each.
        if (outcome.keychainProblem) {
            passwords.keepInMemory(newcomer.profile.id, newcomer.secrets);
            continue;
        }
        const Result<Done> kept = co_await attempt(passwords.keep(newcomer.profile.id, newcomer.secrets));
        if (!kept) {
            outcome.keychainProblem = kept.error();
        }
    }
    co_return outcome;
}

QByteArray exportText(QList<Profile> profiles)
{
    for (Profile& profile : profiles) {
        profile.id.clear();
    }
    return QJsonDocument(profileFileJson(profiles)).toJson();
}

Result<QList<Profile>> exportProfiles(const ProfileStore& store, const QString& path)
{
    if (QFileInfo::exists(path) && QFileInfo(path) == QFileInfo(ProfileStore::defaultPath())) {
        return fail(ErrorKind::BadInput, tr("That is the profiles file itself."), tr("Choose another name."));
    }
    return store.load().and_then([&](const ProfileList& saved) {
        return replaceFile(path, exportText(saved.profiles)).map([&](Done) { return saved.profiles; });
    });
}

} // namespace scoreline::inline server
