#pragma once

#include "models/server/profiles/secrets.h"
#include "models/server/redis/policy.h"

#include <set>

namespace scoreline::inline server {

enum class ProfileColour { None, Red, Orange, Yellow, Green, Blue, Purple };

/// As files and the command line spell it.
QString colourId(ProfileColour colour);
Result<ProfileColour> parseColour(const QString& word);

/// A saved connection. It never holds a secret.
struct Profile {
    /// The course's Docker container on this machine.
    static Profile forCourse();
    /// An empty profile with a new id.
    static Profile blank();

    /// Updates `needs` from the secrets that were given, and drops those that the endpoint does not use.
    void updateNeededSecrets(const Secrets& given);

    bool operator==(const Profile&) const = default;

    /// Names the profile's keychain entry, so that renaming keeps the password.
    QString id;
    QString name;
    Endpoint endpoint;
    Policy policy;
    /// The secrets that logging in needs, wherever they are kept.
    std::set<Secret> needs;
    ProfileColour colour = ProfileColour::None;
};

struct ProfileList {
    [[nodiscard]] std::optional<Profile> named(const QString& name) const;
    [[nodiscard]] std::optional<Profile> withId(const QString& id) const;

    QList<Profile> profiles;
    /// The profile to open at the next start. Empty for the practice server.
    QString lastUsedId;
};

/// The profiles file. Every change reads it again first, and a file that cannot be read is never replaced.
class ProfileStore {
public:
    explicit ProfileStore(QString path = defaultPath()) : m_path(std::move(path)) {}

    static QString defaultPath();

    [[nodiscard]] Result<ProfileList> load() const;
    /// Adds the profile, or replaces the one with its id. Names must differ.
    [[nodiscard]] Result<Done> save(const Profile& profile) const;
    /// All of them or none.
    [[nodiscard]] Result<Done> saveAll(const QList<Profile>& profiles) const;
    [[nodiscard]] Result<Done> remove(const QString& id) const;
    [[nodiscard]] Result<Done> setLastUsed(const QString& id) const;

private:
    QString m_path;
};

} // namespace scoreline::inline server
