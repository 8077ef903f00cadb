#pragma once

#include "models/base/async/task.h"
#include "models/server/profiles/profile.h"

#include <QHash>

#include <memory>

namespace scoreline::inline server {

/// Secure storage for secrets between runs. An entry's name starts with a profile's id.
class Keychain {
public:
    Keychain() = default;
    Q_DISABLE_COPY_MOVE(Keychain)
    virtual ~Keychain() = default;

    /// nullopt if there is no such entry.
    virtual Task<std::optional<QByteArray>> read(QString entry) = 0;
    virtual Task<Done> write(QString entry, QByteArray secret) = 0;
    virtual Task<Done> erase(QString entry) = 0;
};

/// Profiles' secrets: in the keychain where there is one, and in memory in any case. Never in a file.
/// Copies share what is in memory.
class Passwords {
public:
    explicit Passwords(Keychain& keychain) : m_keychain(keychain) {}

    /// Fails with LoginRefused when the user has to type it again.
    Task<QByteArray> find(QString profileId, Secret secret = Secret::Password);
    /// The profile's login, with the `typed` secrets, else the saved ones, else the fallbacks. `howToGive`
    /// returns the remedy for a secret that is missing from all three.
    Task<Login> loginFor(Profile profile, Secrets typed, Secrets fallbackSecrets = Secrets(),
                         QString (*howToGive)(Secret) = nullptr);
    /// An empty secret is erased. If this fails, the secrets stay in memory until the program ends.
    Task<Done> keep(QString profileId, Secrets secrets);
    void keepInMemory(const QString& profileId, const Secrets& secrets);
    Task<Done> forget(Profile profile);

private:
    Keychain& m_keychain;
    std::shared_ptr<QHash<QString, QByteArray>> m_inMemory = std::make_shared<QHash<QString, QByteArray>>();
};

} // namespace scoreline::inline server
