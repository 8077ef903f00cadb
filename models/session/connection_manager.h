#pragma once

#include "models/core/poller.h"
#include "models/practice/practice_server.h"
#include "models/practice/shop.h"
#include "models/profiles/passwords.h"
#include "models/profiles/profile.h"
#include "models/store/database.h"

namespace scoreline {

/// The window's one connection: to the practice server, a saved profile, or an address that was typed.
class ConnectionManager : public QObject {
    Q_OBJECT

public:
    /// Each holds for the next session only.
    struct Overrides {
        /// In place of the saved password.
        std::optional<QByteArray> password;
        std::chrono::milliseconds timeout = Login().timeout;
        std::optional<Moment> handSetting;
    };

    ConnectionManager(PatternBook& patterns, Keychain& keychain);

    /// Starts the practice server if it is not running.
    void openPractice(const Policy& policy, const Overrides& overrides);
    void openPractice();
    /// A profile without an id is an address that is not saved.
    void openProfile(const Profile& profile, const Overrides& overrides);
    /// Connects now, with the session kept if there is one.
    void retry();
    /// Needs a session. A saved profile remembers it. The change holds even if the error says that it could
    /// not be saved.
    Result<Done> setWritesAllowed(bool allowed);

    /// Null while opening, and if that failed before there was a server to talk to.
    [[nodiscard]] Session* session() const { return m_session.get(); }
    [[nodiscard]] const std::optional<Error>& problem() const { return m_problem; }
    [[nodiscard]] const Profile& profile() const { return m_profile; }
    [[nodiscard]] bool isPractice() const { return m_isPractice; }
    /// Null unless the session is on the practice server.
    [[nodiscard]] Shop* shop() const { return m_isPractice && m_session ? m_shop.get() : nullptr; }
    [[nodiscard]] const PracticeServer* practiceServer() const { return m_practice.get(); }
    /// The practice server's data is new at each start, so what is stored about it stays in memory.
    [[nodiscard]] QString storePath(const QString& usualPath) const
    {
        return m_isPractice ? Database::inMemory : usualPath;
    }
    [[nodiscard]] Passwords& passwords() { return m_passwords; }
    [[nodiscard]] const ProfileStore& profiles() const { return m_profiles; }

signals:
    /// The session is about to be destroyed. Let go of it now.
    void sessionEnding();
    void sessionStarted();
    /// Anything that the accessors above, or the session's client and clock, report.
    void changed();

private:
    void begin(Task<Login> findLogin, const Overrides& overrides);
    Task<Login> startPractice();

    PatternBook& m_patterns;
    Passwords m_passwords;
    ProfileStore m_profiles;
    std::unique_ptr<PracticeServer> m_practice;
    std::unique_ptr<Shop> m_shop;
    std::unique_ptr<Session> m_session;
    Profile m_profile;
    Overrides m_overrides;
    bool m_isPractice = false;
    std::optional<Error> m_problem;
    TaskSlot m_opening;
    Poller m_heartbeat;
};

} // namespace scoreline
