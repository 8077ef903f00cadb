#include "models/workspace/connection_manager.h"

#include "models/server/session/server_fingerprint.h"

namespace scoreline::workspace {

namespace {

Task<Done> checkHealthAndClock(Session& session)
{
    co_await session.client.checkHealth();
    co_return co_await session.clock.synchronize();
}

} // namespace

ConnectionManager::ConnectionManager(PatternStore& patterns, Keychain& keychain)
    : ConnectionManager(patterns, Passwords(keychain))
{
}

ConnectionManager::ConnectionManager(PatternStore& patterns, Passwords passwords)
    : m_patterns(patterns), m_passwords(std::move(passwords)), m_source(serverSource({}, m_passwords)),
      // The client reports a failure through its state.
      m_heartbeat(
          std::chrono::seconds(3), [this] { return checkHealthAndClock(*m_session); },
          [](const Result<Done>&) {})
{
}

void ConnectionManager::openPractice(const Policy& policy, const Overrides& overrides)
{
    const std::shared_ptr<ConnectionSource> source =
        m_practice.expired() ? practiceSource([this] { emit changed(); }) : m_practice.lock();
    m_practice = source;
    source->profile = {.name = tr("Practice server"), .policy = policy};
    if (policy.scope.isEmpty()) {
        source->profile.policy.scope = {"atlasmart:*"};
    }
    begin(source, overrides);
}

void ConnectionManager::openPractice()
{
    openPractice({.readOnly = false}, Overrides());
}

void ConnectionManager::openNewPractice()
{
    m_practice.reset();
    openPractice();
}

void ConnectionManager::openProfile(const Profile& profile, const Overrides& overrides)
{
    begin(serverSource(profile, m_passwords, overrides.secrets, overrides.fallbackSecrets), overrides);
}

void ConnectionManager::openDatabase(int database)
{
    m_source->profile.endpoint.database = database;
    // The open key is not restored at the next start, which is in the profile's own database.
    m_source->id.clear();
    begin(m_source, m_overrides);
}

bool ConnectionManager::canSwitchDatabase() const
{
    return m_session && m_source->hasOtherDatabases() && !m_session->client.server().isCluster;
}

void ConnectionManager::openLab(const LabConnection& place)
{
    const std::shared_ptr<ConnectionSource> source = labSource(m_source, place.login, place.isOwnServer);
    source->profile = {.name = place.name, .policy = place.policy};
    source->patterns = place.patterns;
    begin(source, m_overrides);
}

void ConnectionManager::openRecording(const std::optional<RecordingFile>& file)
{
    const bool hasConnection = !m_source->profile.name.isEmpty();
    begin(recordingSource(hasConnection ? m_source : nullptr, file, [this] { emit changed(); }), m_overrides);
}

void ConnectionManager::goBack()
{
    if (m_source->previous) {
        reopen();
    }
}

void ConnectionManager::reopen()
{
    const std::shared_ptr<ConnectionSource> source = m_source->previous ? m_source->previous : m_source;
    source->reload();
    begin(source, m_overrides);
}

void ConnectionManager::retry()
{
    if (m_session && !m_source->hasEnded()) {
        m_session->client.retryNow();
        m_heartbeat.restart();
    } else if (m_source->followsPlayhead) {
        begin(m_source, m_overrides);
    } else {
        reopen();
    }
}

void ConnectionManager::begin(std::shared_ptr<ConnectionSource> source, const Overrides& overrides)
{
    m_opening.cancel();
    m_identifying.cancel();
    m_heartbeat.setActive(false);
    emit sessionEnding();
    m_session.reset();
    m_source = std::move(source);
    m_problem.reset();
    m_overrides = overrides;

    emit changed();
    m_opening.start(m_source->open(), [this](Result<Login> login) {
        if (!login) {
            m_problem = login.error();
            emit changed();
            return;
        }
        login->timeout = m_overrides.timeout;
        m_source->profile.endpoint = login->endpoint;
        m_session = std::make_unique<Session>(*login, m_source->profile.policy,
                                              m_source->patterns ? *m_source->patterns : m_patterns);
        m_session->patterns.setServer(m_source->serverName());
        if (m_overrides.manualTime && !m_source->followsPlayhead) {
            static_cast<void>(m_session->clock.setManually(*m_overrides.manualTime));
        }
        connect(&m_session->client, &Client::stateChanged, this, &ConnectionManager::changed);
        connect(&m_session->client, &Client::stateChanged, this, &ConnectionManager::identifyServer);
        connect(&m_session->client, &Client::serverChanged, this, &ConnectionManager::changed);
        connect(&m_session->client, &Client::policyChanged, this, [this] {
            m_source->profile.policy = m_session->client.policy();
            emit changed();
        });
        connect(&m_session->clock, &Clock::changed, this, &ConnectionManager::changed);
        emit sessionStarted();
        m_heartbeat.setActive(true);
        emit changed();
    });
}

/// Each new connection can lead to another server, as through a forwarded port.
void ConnectionManager::identifyServer()
{
    if (m_source->isTemporary || m_session->client.state() != Client::State::Connected) {
        return;
    }
    const auto updatePatterns = [this](const Result<ServerFingerprint>& now) {
        if (now) {
            m_session->patterns.identifyServer(now->text(), [&](const QString& earlier) {
                return isAnotherServer(ServerFingerprint::fromText(earlier), *now);
            });
        }
    };
    m_identifying.start(readFingerprint(*m_session), updatePatterns, Origin::Routine);
}

} // namespace scoreline::workspace
