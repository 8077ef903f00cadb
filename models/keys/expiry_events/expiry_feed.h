#pragma once

#include "models/base/async/poller.h"
#include "models/keys/expiry_events/deadline_store.h"
#include "models/keys/expiry_events/event_log.h"
#include "models/keys/expiry_events/subscription.h"

namespace scoreline::inline keys {

/// The keys in scope that expire, as the server announces them. It listens on a connection of its own, and
/// subscribes again whenever that is lost.
class ExpiryFeed : public QObject {
    Q_OBJECT

public:
    enum class State {
        Stopped,
        Starting,
        Listening,
        Disconnected, ///< Retries automatically.
        Refused,      ///< Retries only on start().
    };

    /// Sends nothing until start().
    explicit ExpiryFeed(Session& session);

    void start();
    void stop();
    /// Sets the key whose TTL, and whose records' TTLs, are read to measure how late their events are.
    void watch(const std::optional<KeyFacts>& facts) { m_watched = facts; }
    /// A quiet feed keeps listening but does not poll, so it measures no lateness, and detects a silently
    /// dropped connection only later.
    void setQuiet(bool quiet);
    /// Adds the missing flags on the server, and returns them.
    Task<QByteArray> enable();
    /// Writes a small key that expires in a few seconds, to see its event.
    Task<Done> writeShortLivedKey(QByteArray key);

    [[nodiscard]] State state() const { return m_state; }
    /// Why it is disconnected or refused.
    [[nodiscard]] const std::optional<Error>& problem() const { return m_problem; }
    [[nodiscard]] const NotifyFlags& flags() const { return m_flags; }
    /// Empty if none is missing, or the flags are unknown.
    [[nodiscard]] QByteArray missingFlags() const;
    /// nullopt if the flags cannot be read and no event has arrived.
    [[nodiscard]] std::optional<bool> areNotificationsOn() const;
    [[nodiscard]] const Subscription& subscription() const { return m_subscription; }
    [[nodiscard]] const EventLog& log() const { return m_log; }
    [[nodiscard]] qint64 droppedOutsideScope() const { return m_outsideScope; }
    [[nodiscard]] qsizetype knownDeadlines() const { return m_deadlines.size(); }
    /// Why no deadlines can be read.
    [[nodiscard]] const std::optional<Error>& deadlineProblem() const { return m_deadlineProblem; }

signals:
    /// Any change other than a new expiry.
    void changed();
    void expired(const scoreline::Expiry& expiry);
    void gapOpened(const QString& cause);
    void gapClosed(const scoreline::Gap& gap);

private:
    void reconnect(Origin origin);
    Task<Subscription> subscribe();
    void beginListening(const Subscription& subscription);
    void updatePollers();
    void stopListening(State state, const Error& reason);
    void handleFailure(const Error& reason);
    void handleMessage(const QByteArray& channel, const QByteArray& message);
    void takeFlags(const NotifyFlags& flags);
    void openGap(Instant from, const QString& cause);
    void closeGap();

    Session& m_session;
    std::unique_ptr<Session> m_listener;
    State m_state = State::Stopped;
    std::optional<Error> m_problem;
    NotifyFlags m_flags;
    Instant m_flagsReadAt;
    Subscription m_subscription;
    ExpiryDecoder m_decoder;
    /// The last sign that the connection worked.
    Instant m_lastActivityAt;
    /// When it was last known to be subscribed to every primary.
    Instant m_checkedAt;
    bool m_isQuiet = false;
    bool m_hasReceivedEvent = false;
    qint64 m_outsideScope = 0;
    EventLog m_log;
    std::optional<KeyFacts> m_watched;
    DeadlineStore m_deadlines;
    std::optional<Error> m_deadlineProblem;
    std::chrono::milliseconds m_retryDelay{};
    QTimer m_retry;
    TaskSlot m_subscribing;
    Poller m_heartbeat;
    Poller m_flagWatch;
    Poller m_deadlineWatch;
};

} // namespace scoreline::inline keys
