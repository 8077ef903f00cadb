#include "models/workspace/connection_manager.h"

#include "models/server/session/server_fingerprint.h"

namespace scoreline::workspace {

using namespace training;

namespace {

Task<Done> checkHealthAndClock(Session& session)
{
    co_await session.client.checkHealth();
    co_return co_await session.clock.synchronize();
}

Task<Login> knownLogin(Login login)
{
    co_return login;
}

} // namespace

ConnectionManager::ConnectionManager(PatternStore& patterns, Keychain& keychain)
    : ConnectionManager(patterns, Passwords(keychain))
{
}

ConnectionManager::ConnectionManager(PatternStore& patterns, Passwords passwords)
    : m_patterns(patterns), m_passwords(std::move(passwords)),
      // The client reports a failure through its state.
      m_heartbeat(
          std::chrono::seconds(3), [this] { return checkHealthAndClock(*m_session); },
          [](const Result<Done>&) {})
{
}

void ConnectionManager::openPractice(const Policy& policy, const Overrides& overrides)
{
    m_isPractice = true;
    m_profile = {.name = tr("Practice server"), .policy = policy};
    if (m_profile.policy.scope.isEmpty()) {
        m_profile.policy.scope = {"atlasmart:*"};
    }
    begin(startPractice(), overrides);
}

void ConnectionManager::openPractice()
{
    openPractice({.readOnly = false}, Overrides());
}

void ConnectionManager::openProfile(const Profile& profile, const Overrides& overrides)
{
    m_isPractice = false;
    m_profile = profile;
    begin(m_passwords.loginFor(profile, overrides.secrets, overrides.fallbackSecrets), overrides);
}

void ConnectionManager::openLab(const LabConnection& place)
{
    if (!isInLab()) {
        m_profileBeforeLab = m_profile;
    }
    m_profile = {.name = place.name, .policy = place.policy};
    begin(knownLogin(place.login), m_overrides, place.patterns);
}

void ConnectionManager::closeLab()
{
    if (isInLab()) {
        reopen();
    }
}

const PracticeServer* ConnectionManager::practiceServer() const
{
    const bool isElsewhere =
        isInLab() && m_practice && m_profile.endpoint.port != m_practice->process().port();
    return isElsewhere ? nullptr : m_practice.get();
}

QString ConnectionManager::serverName() const
{
    return m_isPractice ? QStringLiteral("practice") : m_profile.endpoint.address();
}

void ConnectionManager::reopen()
{
    if (isInLab()) {
        m_profile = m_profileBeforeLab;
    }
    // The saved secrets belong to the profile's current address.
    const std::optional<Profile> saved = m_profiles.load().value_or(ProfileList()).withId(m_profile.id);
    if (saved && saved->endpoint != m_profile.endpoint) {
        m_profile = *saved;
        m_overrides.secrets.clear();
        m_overrides.fallbackSecrets.clear();
    }
    begin(m_isPractice ? startPractice()
                       : m_passwords.loginFor(m_profile, m_overrides.secrets, m_overrides.fallbackSecrets),
          m_overrides);
}

void ConnectionManager::retry()
{
    const bool practiceHasEnded = m_isPractice && (!m_practice || m_practice->process().processId() == 0);
    if (m_session && !practiceHasEnded) {
        m_session->client.retryNow();
        m_heartbeat.restart();
    } else {
        reopen();
    }
}

void ConnectionManager::begin(Task<Login> findLogin, const Overrides& overrides,
                              std::shared_ptr<PatternStore> labPatterns)
{
    m_opening.cancel();
    m_identifying.cancel();
    m_heartbeat.setActive(false);
    emit sessionEnding();
    m_session.reset();
    m_labPatterns = std::move(labPatterns);
    m_problem.reset();
    m_overrides = overrides;
    if (!m_isPractice) {
        m_shop.reset();
        m_practice.reset();
    }
    emit changed();
    m_opening.start(std::move(findLogin), [this](Result<Login> login) {
        if (!login) {
            m_problem = login.error();
            emit changed();
            return;
        }
        login->timeout = m_overrides.timeout;
        m_profile.endpoint = login->endpoint;
        m_session =
            std::make_unique<Session>(*login, m_profile.policy, isInLab() ? *m_labPatterns : m_patterns);
        m_session->patterns.setServer(serverName());
        if (m_overrides.manualTime) {
            static_cast<void>(m_session->clock.setManually(*m_overrides.manualTime));
        }
        connect(&m_session->client, &Client::stateChanged, this, &ConnectionManager::changed);
        connect(&m_session->client, &Client::stateChanged, this, &ConnectionManager::identifyServer);
        connect(&m_session->client, &Client::serverChanged, this, &ConnectionManager::changed);
        connect(&m_session->client, &Client::policyChanged, this, [this] {
            m_profile.policy = m_session->client.policy();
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
    if (m_isPractice || isInLab() || m_session->client.state() != Client::State::Connected) {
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

Task<Login> ConnectionManager::startPractice()
{
    if (!m_shop || !m_shop->isBuilt() || m_practice->process().processId() == 0) {
        m_shop.reset();
        m_practice = std::make_unique<PracticeServer>();
        co_await m_practice->start();
        m_shop = std::make_unique<Shop>(m_practice->appLogin());
        connect(m_shop.get(), &Shop::pausedChanged, this, &ConnectionManager::changed);
        co_await m_shop->reset();
    }
    co_return m_practice->appLogin();
}

} // namespace scoreline::workspace
