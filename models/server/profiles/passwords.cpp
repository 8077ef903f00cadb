#include "models/server/profiles/passwords.h"

#include "models/base/store/locations.h"

#include <QCryptographicHash>
#include <QFile>

namespace scoreline::inline server {
namespace {

QString entryOf(const QString& profileId, Secret secret)
{
    switch (secret) {
    case Secret::SentinelPassword:
        return profileId + "/sentinel";
    case Secret::KeyPassphrase:
        return profileId + "/key";
    case Secret::Password:
        break;
    }
    return profileId;
}

/// While this empty file exists, the keychain's entry is older than the profile, which may have a new address
/// by now. A keychain that refuses a write may refuse to erase as well, so it cannot keep this fact itself.
QString outdatedFlagOf(const QString& entry)
{
    const QByteArray name = QCryptographicHash::hash(entry.toUtf8(), QCryptographicHash::Sha256).toHex();
    return settingsPath("outdated-secrets/" + QString::fromLatin1(name));
}

void flagAsOutdated(const QString& entry)
{
    QFile flag(outdatedFlagOf(entry));
    // The profile has just been saved beside it. If this fails even so, erasing the entry is what is left.
    if (makePrivateFolderFor(flag.fileName())) {
        flag.open(QIODevice::WriteOnly);
    }
}

} // namespace

Task<QByteArray> Passwords::find(QString profileId, Secret secret)
{
    const QString entry = entryOf(profileId, secret);
    if (m_inMemory->contains(entry)) {
        co_return m_inMemory->value(entry);
    }
    const Result<std::optional<QByteArray>> stored = co_await attempt(m_keychain.read(entry));
    if (!stored || !*stored || QFile::exists(outdatedFlagOf(entry))) {
        co_return fail(ErrorKind::LoginRefused,
                       stored ? tr("The keychain does not have this profile's %1.").arg(secretName(secret))
                              : stored.error().cause,
                       tr("Enter the %1 again.").arg(secretName(secret)));
    }
    m_inMemory->insert(entry, **stored);
    co_return **stored;
}

Task<Login> Passwords::loginFor(Profile profile, Secrets typed, Secrets standIns,
                                QString (*howToGive)(Secret))
{
    for (const Secret secret : profile.needs) {
        if (!typed.contains(secret)) {
            const Result<QByteArray> saved = co_await attempt(find(profile.id, secret));
            if (!saved && !standIns.contains(secret)) {
                co_return fail(saved.error().kind, saved.error().cause,
                               howToGive != nullptr ? howToGive(secret) : saved.error().remedy);
            }
            typed.insert(secret, saved.value_or(standIns.value(secret)));
        }
    }
    co_return loginWith(profile.endpoint, typed);
}

Task<Done> Passwords::keep(QString profileId, Secrets secrets)
{
    keepInMemory(profileId, secrets);
    const QList<Secret> given = secrets.keys();
    // All of them first, because the work may fail or be dropped at any of them.
    for (const Secret secret : given) {
        if (!secrets[secret].isEmpty()) {
            flagAsOutdated(entryOf(profileId, secret));
        }
    }
    for (const Secret secret : given) {
        const QString entry = entryOf(profileId, secret);
        if (secrets[secret].isEmpty()) {
            // There may never have been one, so a keychain that is not there does not matter.
            co_await attempt(m_keychain.erase(entry));
            continue;
        }
        const Result<Done> written = co_await attempt(m_keychain.write(entry, secrets[secret]));
        if (!written) {
            co_await attempt(m_keychain.erase(entry));
            co_return fail(ErrorKind::Storage, written.error().cause,
                           tr("The %1 stays in memory until you quit, and is asked for at the next start.")
                               .arg(secretName(secret)));
        }
        QFile::remove(outdatedFlagOf(entry));
    }
    co_return Done{};
}

void Passwords::keepInMemory(const QString& profileId, const Secrets& secrets)
{
    for (const Secret secret : secrets.keys()) {
        m_inMemory->remove(entryOf(profileId, secret));
        if (!secrets[secret].isEmpty()) {
            m_inMemory->insert(entryOf(profileId, secret), secrets[secret]);
        }
    }
}

Task<Done> Passwords::forget(Profile profile)
{
    for (const Secret secret : allSecrets) {
        m_inMemory->remove(entryOf(profile.id, secret));
        QFile::remove(outdatedFlagOf(entryOf(profile.id, secret)));
    }
    for (const Secret secret : profile.needs) {
        co_await m_keychain.erase(entryOf(profile.id, secret));
    }
    co_return Done{};
}

} // namespace scoreline::inline server
