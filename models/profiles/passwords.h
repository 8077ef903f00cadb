#pragma once

#include "models/core/task.h"
#include "models/profiles/profile.h"

#include <QHash>

namespace scoreline {

/// A place that keeps secrets safely between runs. Entries are named by a profile's id.
class Keychain {
public:
    Keychain() = default;
    Q_DISABLE_COPY_MOVE(Keychain)
    virtual ~Keychain() = default;

    /// Nothing if there is no such entry.
    virtual Task<std::optional<QByteArray>> read(QString entry) = 0;
    virtual Task<Done> write(QString entry, QByteArray secret) = 0;
    virtual Task<Done> erase(QString entry) = 0;
};

/// Profiles' passwords: in the keychain where there is one, and in memory in any case. Never in a file.
class Passwords {
public:
    explicit Passwords(Keychain& keychain) : m_keychain(keychain) {}

    /// Fails with LoginRefused when the user has to type it again.
    Task<QByteArray> find(QString profileId);
    /// The profile's login, with the `typed` password if there is one and else with the saved one.
    Task<Login> loginFor(Profile profile, std::optional<QByteArray> typed);
    /// If this fails, the password still lasts until the program ends.
    Task<Done> keep(QString profileId, QByteArray password);
    Task<Done> forget(QString profileId);

private:
    Keychain& m_keychain;
    QHash<QString, QByteArray> m_inMemory;
};

} // namespace scoreline
