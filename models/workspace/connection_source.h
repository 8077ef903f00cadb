#pragma once

#include "models/base/store/locations.h"
#include "models/keys/patterns/pattern_store.h"
#include "models/server/profiles/passwords.h"
#include "models/server/profiles/profile.h"
#include "models/traces/replay/playback.h"
#include "models/training/practice/practice_server.h"
#include "models/training/practice/shop.h"
#include "models/workspace/recording_file.h"

namespace scoreline::workspace {

/// Where the window's connection leads: a server, the practice server, a lab or a recording. Other code asks
/// what the source allows or offers, and never which one it is.
struct ConnectionSource {
    struct FirstView {
        QByteArray key;
        QString view;
    };

    ConnectionSource() = default;
    Q_DISABLE_COPY_MOVE(ConnectionSource)
    virtual ~ConnectionSource() = default;

    /// Starts the server if need be.
    virtual Task<Login> open() = 0;
    /// Called before open() is called again.
    virtual void reload() {}
    /// True if reconnecting cannot help, and it must be opened again.
    [[nodiscard]] virtual bool hasEnded() const { return false; }

    /// False if it is tied to one database.
    [[nodiscard]] virtual bool hasOtherDatabases() const { return false; }

    /// The name that key descriptions are saved under.
    [[nodiscard]] virtual QString serverName() const { return profile.endpoint.address(); }
    /// Logins that the user may copy, because Scoreline made them.
    [[nodiscard]] virtual QList<Login> publicLogins() const { return {}; }
    /// The simulated application that is writing to the server, or nullptr.
    [[nodiscard]] virtual training::Shop* shop() const { return nullptr; }
    /// The history before this time is made up.
    [[nodiscard]] virtual std::optional<Instant> simulatedUntil() const { return {}; }
    [[nodiscard]] virtual QString historyPath() const;
    /// False if a key from an earlier start is certainly gone.
    [[nodiscard]] virtual bool mayStillHave(const QByteArray& /*key*/) const { return true; }
    /// A key worth opening in this view, or in any if `view` is empty.
    [[nodiscard]] virtual std::optional<FirstView> suggestion(const QString& /*view*/) const { return {}; }

    /// Says how far open() has got, if it takes long.
    [[nodiscard]] virtual QString openingText() const { return {}; }

    /// Here or in the source to go back to. Those of the practice server and of labs do not count.
    [[nodiscard]] bool hasUnsavedRecording() const;

    [[nodiscard]] QString storePath(const QString& usualPath) const
    {
        return isTemporary ? inMemory : usualPath;
    }

    Profile profile;
    /// Identifies it at the next start. Empty if it is not saved.
    QString id;
    /// Its data is new at each start, so what is stored about it stays in memory.
    bool isTemporary = false;
    /// Nobody else's data is at risk, so nothing needs confirming.
    bool isSandbox = false;
    /// Something other than the user chooses its keys, their scope and the view.
    bool isGuided = false;
    /// Its keys are those at the playhead of `playback`.
    bool followsPlayhead = false;
    /// The latest trace that was recorded or opened here.
    std::shared_ptr<traces::Playback> playback = std::make_shared<traces::Playback>();
    /// Replaces the user's patterns.
    std::shared_ptr<PatternStore> patterns;
    /// The source to go back to when this one is closed.
    std::shared_ptr<ConnectionSource> previous;
};

/// A saved profile, or an address that was typed. `fallbackSecrets` stand in for saved ones that the keychain
/// cannot provide.
std::shared_ptr<ConnectionSource> serverSource(const Profile& profile, const Passwords& passwords,
                                               const Secrets& secrets = {},
                                               const Secrets& fallbackSecrets = {});

/// Its server and its shop live as long as it does.
std::shared_ptr<ConnectionSource> practiceSource(const std::function<void()>& onShopChanged);

std::shared_ptr<ConnectionSource> labSource(const std::shared_ptr<ConnectionSource>& previous,
                                            const Login& login, bool isOwnServer);

/// The file, or else the trace that `previous` has open. `previous` may be nullptr if there is a file.
std::shared_ptr<ConnectionSource> recordingSource(const std::shared_ptr<ConnectionSource>& previous,
                                                  const std::optional<RecordingFile>& file,
                                                  const std::function<void()>& onProgress);

} // namespace scoreline::workspace
