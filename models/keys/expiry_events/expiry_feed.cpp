#include "models/keys/expiry_events/expiry_feed.h"

namespace scoreline::inline keys {

namespace {

constexpr std::chrono::milliseconds firstRetryDelay = 250ms;
constexpr std::chrono::milliseconds maxRetryDelay = 4s;
constexpr std::chrono::milliseconds shortLife = 3s;

bool isTransient(const Error& error)
{
    return error.kind == ErrorKind::Unreachable;
}

/// A subscriber sends nothing, so only a PING detects a dead connection. A denial counts as a reply. It
/// cannot list a cluster's nodes either, so `session` does, and a new primary is subscribed to.
Task<Done> checkListener(Session& listener, Session& session)
{
    co_await listener.permissions.readEveryPrimary(Command("PING"));
    if (listener.client.server().isCluster) {
        co_await session.client.checkHealth();
        const ServerIdentity& current = session.client.server();
        if (current.knowsAllPrimaries && current.primaries != listener.client.server().primaries) {
            co_return fail(ErrorKind::Conflict, tr("The cluster's primaries have changed."));
        }
    }
    co_return Done{};
}

} // namespace

ExpiryFeed::ExpiryFeed(Session& session)
    : m_session(session), m_heartbeat(
                              1s, [this] { return checkListener(*m_listener, m_session); },
                              [this](const Result<Done>& outcome) {
                                  if (!outcome && outcome.error().kind == ErrorKind::Conflict) {
                                      m_lastActivityAt = m_checkedAt;
                                      handleFailure(Error(ErrorKind::Unreachable, outcome.error().cause));
                                  } else {
                                      m_lastActivityAt = m_checkedAt = localNow();
                                  }
                              }),
      m_flagWatch(
          2s, [this] { return readNotifyFlags(m_session); },
          [this](const NotifyFlags& flags) { takeFlags(flags); }),
      m_deadlineWatch(
          1s, [this] { return m_deadlines.refresh(m_session, m_watched); },
          [this](const Result<Done>& outcome) {
              if (!outcome && outcome.error().isDenied()) {
                  m_deadlineProblem = outcome.error();
                  m_deadlineWatch.setActive(false);
              }
              emit changed();
          })
{
    m_retry.setSingleShot(true);
    m_retry.callOnTimeout(this, [this] { reconnect(Origin::Routine); });
}

void ExpiryFeed::start()
{
    if (m_state == State::Listening || m_state == State::Starting) {
        return;
    }
    m_state = State::Starting;
    m_problem.reset();
    m_deadlineProblem.reset();
    reconnect(Origin::User);
    emit changed();
}

void ExpiryFeed::stop()
{
    m_lastActivityAt = localNow();
    stopListening(State::Stopped, Error(ErrorKind::Stopped, tr("Listening was stopped.")));
}

void ExpiryFeed::setQuiet(bool quiet)
{
    m_isQuiet = quiet;
    if (quiet) {
        // If a TTL were renewed while not polling, its event would look late.
        m_deadlines.clear();
    }
    updatePollers();
}

Task<QByteArray> ExpiryFeed::enable()
{
    const QByteArray added = co_await addMissingFlags(m_session, m_subscription.main());
    const QByteArray flags = co_await readNotifyFlags(m_session);
    takeFlags(flags);
    co_return added;
}

Task<Done> ExpiryFeed::writeShortLivedKey(QByteArray key)
{
    const Instant asked = localNow();
    co_await m_session.client.call(Command("SET", key, "soon gone", "PX", shortLife.count()));
    m_deadlines.note(key, asked + shortLife);
    emit changed();
    co_return Done{};
}

QByteArray ExpiryFeed::missingFlags() const
{
    return m_flags ? flagsMissingFor(m_subscription.main(), *m_flags) : QByteArray();
}

std::optional<bool> ExpiryFeed::areNotificationsOn() const
{
    if (m_flags) {
        return missingFlags().isEmpty();
    }
    return m_hasReceivedEvent ? std::optional(true) : std::nullopt;
}

void ExpiryFeed::reconnect(Origin origin)
{
    m_retry.stop();
    m_listener = m_session.openAnother();
    m_decoder = {};
    m_hasReceivedEvent = false;
    const Client& client = m_listener->client;
    connect(&client, &Client::messageReceived, this, &ExpiryFeed::handleMessage);
    connect(&client, &Client::stateChanged, this, [this, &client] {
        if (client.state() == Client::State::Failed) {
            handleFailure(*client.failure());
        }
    });
    m_subscribing.start(
        subscribe(),
        [this](const Result<Subscription>& subscription) {
            if (subscription) {
                beginListening(*subscription);
            } else {
                handleFailure(subscription.error());
            }
        },
        origin);
}

Task<Subscription> ExpiryFeed::subscribe()
{
    const NotifyFlags flags = co_await attempt(readNotifyFlags(*m_listener));
    if (!flags && isTransient(flags.error())) {
        co_return fail(flags.error());
    }
    m_flags = flags;
    m_flagsReadAt = localNow();
    co_return co_await subscribeToExpiries(*m_listener, flags);
}

void ExpiryFeed::beginListening(const Subscription& subscription)
{
    m_state = State::Listening;
    m_subscription = subscription;
    m_problem.reset();
    m_retryDelay = 0ms;
    m_lastActivityAt = m_checkedAt = localNow();
    if (missingFlags().isEmpty()) {
        closeGap();
    }
    updatePollers();
    emit changed();
}

void ExpiryFeed::updatePollers()
{
    const bool asks = m_state == State::Listening && !m_isQuiet;
    m_heartbeat.setActive(asks);
    m_flagWatch.setActive(asks && m_flags.has_value());
    m_deadlineWatch.setActive(asks && !m_deadlineProblem && missingFlags().isEmpty());
}

void ExpiryFeed::stopListening(State state, const Error& reason)
{
    const bool wasReceiving = m_state == State::Listening && missingFlags().isEmpty();
    m_state = state;
    m_problem =
        state == State::Disconnected || state == State::Refused ? std::optional(reason) : std::nullopt;
    m_retry.stop();
    m_subscribing.cancel();
    updatePollers();
    if (m_listener) {
        // This may be running inside one of the listener's signals, so the listener is deleted later.
        m_listener->client.disconnect(this);
        QTimer::singleShot(0, this, [gone = std::shared_ptr<Session>(std::move(m_listener))] {});
    }
    if (wasReceiving) {
        openGap(m_lastActivityAt, reason.cause);
    }
    emit changed();
}

void ExpiryFeed::handleFailure(const Error& reason)
{
    stopListening(isTransient(reason) ? State::Disconnected : State::Refused, reason);
    if (m_state == State::Disconnected) {
        m_retryDelay = std::clamp(m_retryDelay * 2, firstRetryDelay, maxRetryDelay);
        m_retry.start(m_retryDelay);
    }
}

void ExpiryFeed::handleMessage(const QByteArray& channel, const QByteArray& message)
{
    m_lastActivityAt = localNow();
    const std::optional<QByteArray> key = m_decoder.keyIn(m_subscription, channel, message);
    if (!key) {
        return;
    }
    closeGap();
    m_hasReceivedEvent = true;
    if (!m_session.client.policy().covers(*key)) {
        ++m_outsideScope;
        return;
    }
    const Expiry expiry{*key, m_lastActivityAt, m_deadlines.take(*key, m_lastActivityAt)};
    m_log.add(expiry);
    emit expired(expiry);
}

void ExpiryFeed::takeFlags(const NotifyFlags& flags)
{
    if (m_state != State::Listening || (!flags && isTransient(flags.error()))) {
        return;
    }
    const Instant lastRead = std::exchange(m_flagsReadAt, localNow());
    if (valueOf(flags) == valueOf(m_flags)) {
        return;
    }
    const bool wasOn = missingFlags().isEmpty();
    m_flags = flags;
    if (missingFlags().isEmpty()) {
        beginListening(m_subscription);
        return;
    }
    const Error reason(ErrorKind::ServerRefused, tr("Notifications were switched off."));
    if (wasOn) {
        openGap(lastRead, reason.cause);
    }
    // The other channel may suit the new flags better.
    stopListening(State::Starting, reason);
    m_retry.start(0);
}

void ExpiryFeed::openGap(Instant from, const QString& cause)
{
    // A key may expire and be recreated during the gap, and its old deadline would then be wrong.
    m_deadlines.clear();
    if (m_log.openGap(from, cause)) {
        emit gapOpened(cause);
    }
}

void ExpiryFeed::closeGap()
{
    if (const std::optional<Gap> gap = m_log.closeGap(localNow())) {
        emit gapClosed(*gap);
    }
}

} // namespace scoreline::inline keys
