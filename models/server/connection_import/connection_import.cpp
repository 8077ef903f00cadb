#include "models/server/connection_import/connection_import.h"

#include "models/base/store/locations.h"
#include "models/base/store/output_file.h"
#include "models/base/values/number_text.h"
#include "models/server/profiles/endpoint_text.h"
#include "models/server/profiles/profile_json.h"

#include <QFileInfo>
#include <QJsonDocument>

namespace scoreline::inline server {
namespace {

void assignFreeName(ImportedConnection& candidate, QHash<QString, Endpoint>& taken)
{
    Profile& profile = candidate.profile;
    const QString wanted = profile.name;
    for (int number = 2; taken.contains(profile.name); ++number) {
        if (taken[profile.name] == profile.endpoint) {
            candidate.skipReason = tr("It is already saved.");
            candidate.notes.clear();
            return;
        }
        profile.name = QStringLiteral("%1 (%2)").arg(wanted, QString::number(number));
    }
    if (profile.name != wanted) {
        candidate.notes.prepend(tr("Renamed, because its name is taken."));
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
            for (ImportedConnection& candidate : file.candidates) {
                if (!candidate.skipReason) {
                    assignFreeName(candidate, taken);
                }
            }
            return file;
        });
    });
}

QList<ImportedConnection> importable(const ConnectionFile& file)
{
    QList<ImportedConnection> chosen = file.candidates;
    chosen.removeIf([](const ImportedConnection& candidate) { return candidate.skipReason.has_value(); });
    return chosen;
}

QString previewHeadline(const ConnectionFile& file)
{
    const qsizetype count = importable(file).size();
    if (file.candidates.size() == 1) {
        return (count == 1 ? tr("The connection from %1 can be imported.")
                           : tr("The connection from %1 will be skipped."))
            .arg(file.source);
    }
    return tr("%1 of %2 connections from %3 can be imported.")
        .arg(countText(count), countText(file.candidates.size()), file.source);
}

QString summaryOf(const ImportedConnection& candidate)
{
    if (candidate.skipReason) {
        return tr("Skipped. %1").arg(*candidate.skipReason);
    }
    QStringList parts =
        QStringList{candidate.profile.endpoint.address()} + routeLabels(candidate.profile.endpoint);
    const QStringList secrets = mapped(candidate.secrets.keys(), secretName);
    if (!secrets.isEmpty()) {
        parts.append(tr("with its %1").arg(secrets.join(tr(" and "))));
    }
    return parts.join(" · ");
}

Task<ImportOutcome> importProfiles(QList<ImportedConnection> candidates, ProfileStore store,
                                   Passwords passwords)
{
    ImportOutcome outcome;
    for (const ImportedConnection& candidate : std::as_const(candidates)) {
        outcome.profiles.append(candidate.profile);
        for (const QString& path : candidate.certificates.keys()) {
            makePrivateFolderFor(path);
            co_await replaceFile(path, candidate.certificates[path]);
        }
    }
    if (!candidates.isEmpty()) {
        co_await store.saveAll(outcome.profiles);
    }
    for (const ImportedConnection& candidate : std::as_const(candidates)) {
        // A locked keychain would otherwise prompt again for each profile.
        if (outcome.keychainProblem) {
            passwords.keepInMemory(candidate.profile.id, candidate.secrets);
            continue;
        }
        const Result<Done> kept = co_await attempt(passwords.keep(candidate.profile.id, candidate.secrets));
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
