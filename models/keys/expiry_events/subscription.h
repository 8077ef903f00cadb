#pragma once

#include "models/keys/session/session.h"

// The server's side of expiry events: its flags, and the channels that a user is allowed to subscribe to.

namespace scoreline::inline keys {

enum class ExpiryChannel {
    Keyspace, ///< A channel for each key, so that a pattern keeps within the scope.
    Keyevent, ///< One channel that names every key of the database.
};

/// The value of `notify-keyspace-events`. An error means that it is unknown.
using NotifyFlags = Result<QByteArray>;

/// What must be added to the flags for this channel to carry expiries: `Kx`, `E`, or empty.
QByteArray flagsMissingFor(ExpiryChannel channel, const QByteArray& flags);

Task<QByteArray> readNotifyFlags(Session& session);
/// Keeps the existing flags, and writes only if one is missing. Returns those that it added.
Task<QByteArray> addMissingFlags(Session& session, ExpiryChannel channel);

struct Subscription {
    [[nodiscard]] bool includes(ExpiryChannel channel) const;
    /// The channel whose flags matter. If the flags are known, only one channel is subscribed to.
    [[nodiscard]] ExpiryChannel main() const;
    [[nodiscard]] QList<QByteArray> names() const;

    /// `__keyspace@0__:shop:*`
    QList<QByteArray> patterns;
    /// `__keyevent@0__:expired`, or empty.
    QByteArray keyevent;
};

/// Subscribes to the best permitted channel, or to both if the flags are unknown and a scope is set. The
/// connection can do little else afterwards. A denial names the missing ACL rules.
Task<Subscription> subscribeToExpiries(Session& listener, NotifyFlags flags);

/// Turns published messages into expired keys, each once, though several subscriptions may carry it.
class ExpiryDecoder {
public:
    /// nullopt for another kind of event, or a duplicate.
    std::optional<QByteArray> keyIn(const Subscription& subscription, const QByteArray& channel,
                                    const QByteArray& message);

private:
    QByteArray m_lastKey;
    qsizetype m_repeatsToCome = 0;
    bool m_keyeventIsRepeat = false;
};

} // namespace scoreline::inline keys
