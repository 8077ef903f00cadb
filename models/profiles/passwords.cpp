#include "models/profiles/passwords.h"

namespace scoreline {

Task<QByteArray> Passwords::find(QString profileId)
{
    if (m_inMemory.contains(profileId)) {
        co_return m_inMemory.value(profileId);
    }
    const Result<std::optional<QByteArray>> stored = co_await attempt(m_keychain.read(profileId));
    if (!stored || !*stored) {
        co_return fail(ErrorKind::LoginRefused,
                       stored ? tr("The keychain does not have this profile's password.")
                              : stored.error().cause,
                       tr("Enter the password again."));
    }
    m_inMemory.insert(profileId, **stored);
    co_return **stored;
}

Task<Login> Passwords::loginFor(Profile profile, std::optional<QByteArray> typed)
{
    Login login{.endpoint = profile.endpoint, .password = typed.value_or(QByteArray())};
    if (!typed && profile.hasPassword) {
        login.password = co_await find(profile.id);
    }
    co_return login;
}

Task<Done> Passwords::keep(QString profileId, QByteArray password)
{
    m_inMemory.insert(profileId, password);
    const Result<Done> written = co_await attempt(m_keychain.write(profileId, password));
    if (!written) {
        co_return fail(
            ErrorKind::Storage, written.error().cause,
            tr("The password stays in memory until you quit, and is asked for at the next start."));
    }
    co_return Done{};
}

Task<Done> Passwords::forget(QString profileId)
{
    m_inMemory.remove(profileId);
    co_return co_await m_keychain.erase(profileId);
}

} // namespace scoreline
