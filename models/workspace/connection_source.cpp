#include "models/workspace/connection_source.h"

#include "models/history/sample_store.h"
#include "models/training/practice/shop_history.h"

#include <QFileInfo>

namespace scoreline::workspace {

using namespace training;

namespace {

class ServerSource : public ConnectionSource {
public:
    ServerSource(Passwords passwords, Secrets secrets, Secrets fallbackSecrets)
        : m_passwords(std::move(passwords)), m_secrets(std::move(secrets)),
          m_fallbackSecrets(std::move(fallbackSecrets))
    {
    }

    Task<Login> open() override { return m_passwords.loginFor(profile, m_secrets, m_fallbackSecrets); }

    [[nodiscard]] bool hasOtherDatabases() const override { return true; }

    void reload() override
    {
        // The saved secrets belong to the profile's current address.
        const std::optional<Profile> saved = ProfileStore().load().value_or(ProfileList()).withId(profile.id);
        Endpoint savedServer = saved ? saved->endpoint : profile.endpoint;
        savedServer.database = profile.endpoint.database;
        if (saved && savedServer != profile.endpoint) {
            profile = *saved;
            m_secrets.clear();
            m_fallbackSecrets.clear();
        }
    }

private:
    Passwords m_passwords;
    Secrets m_secrets;
    Secrets m_fallbackSecrets;
};

class PracticeSource : public ConnectionSource {
public:
    explicit PracticeSource(std::function<void()> onShopChanged) : m_onShopChanged(std::move(onShopChanged))
    {
    }

    Task<Login> open() override
    {
        if (shop() == nullptr || !m_shop->isBuilt() || hasEnded()) {
            m_shop.reset();
            m_server = std::make_unique<PracticeServer>();
            co_await m_server->start();
            m_shop = std::make_unique<Shop>(m_server->appLogin());
            QObject::connect(m_shop.get(), &Shop::pausedChanged, m_shop.get(), m_onShopChanged);
            co_await m_shop->reset();
            // The shop is of use without its past.
            const Result<Instant> simulated =
                co_await attempt(simulateLastDay(m_shop->session(), historyPath()));
            m_simulatedUntil = valueOf(simulated);
        }
        co_return m_server->appLogin();
    }

    [[nodiscard]] bool hasEnded() const override { return !m_server || m_server->process().processId() == 0; }
    /// Its address differs at each start.
    [[nodiscard]] QString serverName() const override { return id; }
    [[nodiscard]] Shop* shop() const override { return m_shop.get(); }
    [[nodiscard]] std::optional<Instant> simulatedUntil() const override { return m_simulatedUntil; }
    /// It outlasts a visit to a lab, and is removed with the server.
    [[nodiscard]] QString historyPath() const override
    {
        return m_server->process().folder() + "/history.sqlite";
    }
    [[nodiscard]] bool mayStillHave(const QByteArray& key) const override
    {
        return key.startsWith(shop::prefix);
    }

    [[nodiscard]] QList<Login> publicLogins() const override
    {
        return m_server ? QList<Login>{m_server->appLogin(), m_server->adminLogin()} : QList<Login>();
    }

    [[nodiscard]] std::optional<FirstView> suggestion(const QString& view) const override
    {
        const QHash<QString, QByteArray> keys{{"window", shop::limiterKey(shop::greedyUser)},
                                              {"sweep", shop::expiryIndex}};
        return FirstView{keys.value(view, shop::scheduler), view.isEmpty() ? "jobs" : view};
    }

private:
    std::function<void()> m_onShopChanged;
    std::unique_ptr<PracticeServer> m_server;
    std::unique_ptr<Shop> m_shop;
    std::optional<Instant> m_simulatedUntil;
};

class LabSource : public ConnectionSource {
public:
    LabSource(Login login, bool isOwnServer) : m_login(std::move(login)), m_isOwnServer(isOwnServer) {}

    Task<Login> open() override { co_return m_login; }
    [[nodiscard]] bool hasEnded() const override { return previous->hasEnded(); }
    [[nodiscard]] QString serverName() const override
    {
        return isSandbox ? previous->serverName() : ConnectionSource::serverName();
    }

    [[nodiscard]] QList<Login> publicLogins() const override
    {
        return m_isOwnServer ? QList<Login>{m_login} : previous->publicLogins();
    }

private:
    Login m_login;
    bool m_isOwnServer;
};

class RecordingSource : public ConnectionSource {
public:
    RecordingSource(std::optional<RecordingFile> file, std::function<void()> onProgress)
        : m_file(std::move(file)), m_onProgress(std::move(onProgress))
    {
    }

    Task<Login> open() override
    {
        if (m_file && !m_replay) {
            const ProgressControl control{
                .onProgress = [this](const Progress& progress) { report(progress); }};
            const std::shared_ptr<traces::Replay> opened =
                co_await traces::Replay::open(m_file->path, control, m_file->settings);
            co_await opened->moveToMoment(m_file->time);
            playback->setReplay(opened);
            if (m_file->showsFinding && !opened->findings().isEmpty()) {
                playback->showFinding(0);
            }
        }
        m_replay = playback->sharedReplay();
        profile.policy = m_replay->policy();
        patterns = m_replay->patterns();
        co_return m_replay->login();
    }

    [[nodiscard]] QString openingText() const override { return m_progress; }
    [[nodiscard]] QString serverName() const override { return QStringLiteral("recording"); }

    [[nodiscard]] std::optional<FirstView> suggestion(const QString& view) const override
    {
        const traces::Trace& trace = m_replay->trace();
        const auto rank = [](const traces::TracedKey& key) {
            return std::pair(key.type != nullptr && key.type->isSortedSet(), key.stepCount);
        };
        const auto busiest = std::ranges::max_element(trace.keys, {}, rank);
        if (busiest == trace.keys.end()) {
            return std::nullopt;
        }
        const QList<traces::TraceFinding>& findings = m_replay->findings();
        return FirstView{findings.isEmpty() ? busiest->name : trace.keys[findings.first().key].name,
                         view.isEmpty() ? "trace" : view};
    }

private:
    void report(const Progress& progress)
    {
        if (m_nextReport.hasExpired()) {
            m_nextReport.setRemainingTime(250ms);
            m_progress = tr("Replaying its commands: %1").arg(progress.text());
            m_onProgress();
        }
    }

    std::optional<RecordingFile> m_file;
    std::function<void()> m_onProgress;
    std::shared_ptr<traces::Replay> m_replay;
    QString m_progress;
    QDeadlineTimer m_nextReport;
};

} // namespace

QString ConnectionSource::historyPath() const
{
    return storePath(history::SampleStore::defaultPath());
}

bool ConnectionSource::hasUnsavedRecording() const
{
    if (previous) {
        return previous->hasUnsavedRecording();
    }
    const traces::Replay* replay = playback->replay();
    return !isSandbox && replay != nullptr && replay->path().isEmpty() && replay->trace().commandCount > 0;
}

std::shared_ptr<ConnectionSource> serverSource(const Profile& profile, const Passwords& passwords,
                                               const Secrets& secrets, const Secrets& fallbackSecrets)
{
    auto source = std::make_shared<ServerSource>(passwords, secrets, fallbackSecrets);
    source->profile = profile;
    source->id = profile.id;
    return source;
}

std::shared_ptr<ConnectionSource> practiceSource(const std::function<void()>& onShopChanged)
{
    auto source = std::make_shared<PracticeSource>(onShopChanged);
    source->id = QStringLiteral("practice");
    source->isTemporary = source->isSandbox = true;
    return source;
}

std::shared_ptr<ConnectionSource> labSource(const std::shared_ptr<ConnectionSource>& previous,
                                            const Login& login, bool isOwnServer)
{
    auto source = std::make_shared<LabSource>(login, isOwnServer);
    source->previous = previous->previous ? previous->previous : previous;
    source->isTemporary = source->isGuided = true;
    source->isSandbox = isOwnServer || previous->isSandbox;
    return source;
}

std::shared_ptr<ConnectionSource> recordingSource(const std::shared_ptr<ConnectionSource>& previous,
                                                  const std::optional<RecordingFile>& file,
                                                  const std::function<void()>& onProgress)
{
    auto source = std::make_shared<RecordingSource>(file, onProgress);
    source->previous =
        previous && (previous->previous || previous->followsPlayhead) ? previous->previous : previous;
    source->isTemporary = source->followsPlayhead = true;
    source->profile.name =
        file ? QFileInfo(file->path).fileName() : tr("Recording of %1").arg(previous->profile.name);
    if (!file) {
        source->playback = previous->playback;
    }
    return source;
}

} // namespace scoreline::workspace
