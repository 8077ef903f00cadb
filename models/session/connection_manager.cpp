#include "models/session/connection_manager.h"

namespace scoreline {

ConnectionManager::ConnectionManager(PatternBook& patterns, Keychain& keychain)
    : m_patterns(patterns), m_passwords(keychain),
      // The client reports a failure through its state.
      m_heartbeat(
          std::chrono::seconds(3), [this] { return m_session->clock.synchronize(); },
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
    begin(m_passwords.loginFor(profile, overrides.password), overrides);
}

void ConnectionManager::retry()
{
    const bool practiceHasEnded = m_isPractice && (!m_practice || m_practice->process().processId() == 0);
    if (m_session && !practiceHasEnded) {
        m_session->client.retryNow();
        m_heartbeat.restart();
    } else {
        begin(m_isPractice ? startPractice() : m_passwords.loginFor(m_profile, m_overrides.password),
              m_overrides);
    }
}

Result<Done> ConnectionManager::setWritesAllowed(bool allowed)
{
    m_session->client.setReadOnly(!allowed);
    // Only this one setting is saved: the rest of the open profile may come from command-line options.
    return m_profile.id.isEmpty() ? Done{}
                                  : m_profiles.load().and_then([&](const ProfileList& list) -> Result<Done> {
                                        std::optional<Profile> saved = list.withId(m_profile.id);
                                        if (!saved) {
                                            return Done{};
                                        }
                                        saved->policy.readOnly = !allowed;
                                        return m_profiles.save(*saved);
                                    });
}

void ConnectionManager::begin(Task<Login> findLogin, const Overrides& overrides)
{
    m_opening.cancel();
    m_heartbeat.setActive(false);
    emit sessionEnding();
    m_session.reset();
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
        m_session = std::make_unique<Session>(*login, m_profile.policy, m_patterns);
        if (m_overrides.handSetting) {
            static_cast<void>(m_session->clock.setByHand(*m_overrides.handSetting));
        }
        connect(&m_session->client, &Client::stateChanged, this, &ConnectionManager::changed);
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

} // namespace scoreline
