#pragma once

#include "models/base/async/poller.h"
#include "models/workspace/connection_source.h"

namespace scoreline::workspace {

/// The window's one connection, and its source.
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
        /// The lab has started it.
        bool isOwnServer = false;
    };

    ConnectionManager(PatternStore& patterns, Keychain& keychain);
    ConnectionManager(PatternStore& patterns, Passwords passwords);

    /// Starts the practice server if it is not running.
    void openPractice(const Policy& policy, const Overrides& overrides);
    void openPractice();
    /// Replaces a practice server that is running, with all of its keys.
    void openNewPractice();
    /// A profile without an id is an address that is not saved.
    void openProfile(const Profile& profile, const Overrides& overrides);
    /// The same server and login. A saved profile is not changed.
    void openDatabase(int database);
    /// Shows a lab's keys in place of the connection, until goBack() or until another one is opened.
    void openLab(const LabConnection& place);
    /// The same for the keys of a recording: this file, or else the trace that the connection has open.
    void openRecording(const std::optional<RecordingFile>& file = {});
    /// Returns from a lab or a recording.
    void goBack();
    /// Connects now, and keeps the session if there is one.
    void retry();

    /// nullptr while opening, and if that failed before there was a server to connect to.
    [[nodiscard]] Session* session() const { return m_session.get(); }
    [[nodiscard]] const std::optional<Error>& problem() const { return m_problem; }
    [[nodiscard]] bool canSwitchDatabase() const;
    [[nodiscard]] const ConnectionSource& source() const { return *m_source; }
    [[nodiscard]] const Profile& profile() const { return m_source->profile; }
    [[nodiscard]] Passwords& passwords() { return m_passwords; }
    [[nodiscard]] const ProfileStore& profiles() const { return m_profiles; }

signals:
    /// The session is about to be destroyed. Drop all references to it now.
    void sessionEnding();
    void sessionStarted();
    /// Something changed that the accessors above, or the session's client and clock, report.
    void changed();

private:
    void begin(std::shared_ptr<ConnectionSource> source, const Overrides& overrides);
    void reopen();
    void identifyServer();

    PatternStore& m_patterns;
    Passwords m_passwords;
    ProfileStore m_profiles;
    std::shared_ptr<ConnectionSource> m_source;
    /// Reused while it is still the source, or the one before a lab.
    std::weak_ptr<ConnectionSource> m_practice;
    std::unique_ptr<Session> m_session;

    Overrides m_overrides;

    std::optional<Error> m_problem;
    TaskSlot m_opening;
    TaskSlot m_identifying;
    Poller m_heartbeat;
};

} // namespace scoreline::workspace
