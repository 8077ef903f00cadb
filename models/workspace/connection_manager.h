#pragma once

#include "models/base/async/poller.h"
#include "models/base/store/database.h"
#include "models/server/profiles/passwords.h"
#include "models/server/profiles/profile.h"
#include "models/training/practice/practice_server.h"
#include "models/training/practice/shop.h"

namespace scoreline::workspace {

/// The window's one connection: to the practice server, a saved profile, or an address that was typed.
class ConnectionManager : public QObject {
    Q_OBJECT

public:
    /// These apply to the next session only.
    struct Overrides {
        /// Used instead of the saved secrets.
        Secrets secrets;
        /// Used for a saved secret that the keychain cannot provide.
        Secrets fallbackSecrets;
        std::chrono::milliseconds timeout = Login().timeout;
        std::optional<Moment> manualTime;
    };

    /// Where a lab runs, and its patterns for its keys.
    struct LabConnection {
        QString name;
        Login login;
        Policy policy;
        std::shared_ptr<PatternStore> patterns;
    };

    ConnectionManager(PatternStore& patterns, Keychain& keychain);
    ConnectionManager(PatternStore& patterns, Passwords passwords);

    /// Starts the practice server if it is not running.
    void openPractice(const Policy& policy, const Overrides& overrides);
    void openPractice();
    /// A profile without an id is an address that is not saved.
    void openProfile(const Profile& profile, const Overrides& overrides);
    /// Shows a lab's keys in place of the connection, until closeLab() or until another one is opened.
    void openLab(const LabConnection& place);
    void closeLab();
    /// Connects now, and keeps the session if there is one.
    void retry();

    /// nullptr while opening, and if that failed before there was a server to connect to.
    [[nodiscard]] Session* session() const { return m_session.get(); }
    [[nodiscard]] const std::optional<Error>& problem() const { return m_problem; }
    [[nodiscard]] const Profile& profile() const { return m_profile; }
    /// The name that key descriptions are saved under: the address, unless that differs at each start.
    [[nodiscard]] QString serverName() const;
    [[nodiscard]] bool isPractice() const { return m_isPractice; }
    [[nodiscard]] bool isInLab() const { return m_labPatterns != nullptr; }
    /// nullptr unless the session is on the practice server, outside a lab.
    [[nodiscard]] training::Shop* shop() const
    {
        return m_isPractice && m_session && !isInLab() ? m_shop.get() : nullptr;
    }
    /// nullptr while the session is on another server, such as a lab's own.
    [[nodiscard]] const training::PracticeServer* practiceServer() const;
    /// The data of the practice server and of a lab is new at each start, so what is stored about it stays in
    /// memory.
    [[nodiscard]] QString storePath(const QString& usualPath) const
    {
        return m_isPractice || isInLab() ? Database::inMemory : usualPath;
    }
    [[nodiscard]] Passwords& passwords() { return m_passwords; }
    [[nodiscard]] const ProfileStore& profiles() const { return m_profiles; }

signals:
    /// The session is about to be destroyed. Drop all references to it now.
    void sessionEnding();
    void sessionStarted();
    /// Something changed that the accessors above, or the session's client and clock, report.
    void changed();

private:
    void begin(Task<Login> findLogin, const Overrides& overrides,
               std::shared_ptr<PatternStore> labPatterns = {});
    void reopen();
    void identifyServer();
    Task<Login> startPractice();

    PatternStore& m_patterns;
    Passwords m_passwords;
    ProfileStore m_profiles;
    std::unique_ptr<training::PracticeServer> m_practice;
    std::unique_ptr<training::Shop> m_shop;
    std::shared_ptr<PatternStore> m_labPatterns;
    Profile m_profileBeforeLab;
    std::unique_ptr<Session> m_session;
    Profile m_profile;
    Overrides m_overrides;
    bool m_isPractice = false;
    std::optional<Error> m_problem;
    TaskSlot m_opening;
    TaskSlot m_identifying;
    Poller m_heartbeat;
};

} // namespace scoreline::workspace
