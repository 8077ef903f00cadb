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

/// While this empty file exists, the keychain's entry is older than the profile, whose address may have
/// changed. A keychain that refuses a write may refuse to erase as well, so the flag cannot be stored there.
QString outdatedFlagOf(const QString& entry)
{
    const QByteArray name = QCryptographicHash::hash(entry.toUtf8(), QCryptographicHash::Sha256).toHex();
    return settingsPath("outdated-secrets/" + QString::fromLatin1(name));
}

void flagAsOutdated(const QString& entry)
{
    QFile flag(outdatedFlagOf(entry));
    // The profile was just saved in the same folder. If this still fails, the fallback is to erase the entry.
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

Task<Login> Passwords::loginFor(Profile profile, Secrets typed, Secrets fallbackSecrets,
                                QString (*howToGive)(Secret))
{
    for (const Secret secret : profile.needs) {
        if (!typed.contains(secret)) {
            const Result<QByteArray> saved = co_await attempt(find(profile.id, secret));
            if (!saved && !fallbackSecrets.contains(secret)) {
                co_return fail(saved.error().kind, saved.error().cause,
                               howToGive != nullptr ? howToGive(secret) : saved.error().remedy);
            }
            typed.insert(secret, saved.value_or(fallbackSecrets.value(secret)));
        }
    }
    co_return loginWith(profile.endpoint, typed);
}

Task<Done> Passwords::keep(QString profileId, Secrets secrets)
{
    keepInMemory(profileId, secrets);
    const QList<Secret> given = secrets.keys();
    // Flag all of them first, because the task may fail or be cancelled at any of them.
    for (const Secret secret : given) {
        if (!secrets[secret].isEmpty()) {
            flagAsOutdated(entryOf(profileId, secret));
        }
    }
    for (const Secret secret : given) {
        const QString entry = entryOf(profileId, secret);
        if (secrets[secret].isEmpty()) {
            // The entry may never have existed, so an unavailable keychain is not an error.
            co_await attempt(m_keychain.erase(entry));
            continue;
        }
        const Result<Done> written = co_await attempt(m_keychain.write(entry, secrets[secret]));
        if (!written) {
            co_await attempt(m_keychain.erase(entry));
            co_return fail(
                ErrorKind::Storage, written.error().cause,
                tr("The %1 stays in memory until you quit. You will be asked for it at the next start.")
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
