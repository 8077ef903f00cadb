#pragma once

#include "models/keys/session/session.h"

// The server's side of expiry events: its flags, and the channels that a user may hear.

namespace scoreline::inline keys {

enum class ExpiryChannel {
    Keyspace, ///< A channel for each key, so that a pattern keeps within the scope.
    Keyevent, ///< One channel that names every key of the database.
};

/// The value of `notify-keyspace-events`. An error means that there is no telling.
using NotifyFlags = Result<QByteArray>;

/// What must be added to the flags for this channel to carry expiries: `Kx`, `E`, or nothing.
QByteArray flagsMissingFor(ExpiryChannel channel, const QByteArray& flags);

Task<QByteArray> readNotifyFlags(Session& session);
/// Keeps the flags that are there, and writes only if one is missing. Gives those that it added.
Task<QByteArray> addMissingFlags(Session& session, ExpiryChannel channel);

struct Subscription {
    [[nodiscard]] bool hears(ExpiryChannel channel) const;
    /// The channel whose flags matter. Where they are known, there is only one.
    [[nodiscard]] ExpiryChannel main() const;
    [[nodiscard]] QList<QByteArray> names() const;

    /// `__keyspace@0__:shop:*`
    QList<QByteArray> patterns;
    /// `__keyevent@0__:expired`, or empty.
    QByteArray keyevent;
};

/// Subscribes to the best channel that the user may hear, and to both where the flags are unknown and a scope
/// is set. The connection can do little else afterwards. A refusal names the ACL rules that are missing.
Task<Subscription> subscribeToExpiries(Session& listener, NotifyFlags flags);

/// Turns published messages into expired keys, each once, though several subscriptions may carry it.
class ExpiryDecoder {
public:
    /// Nothing for another event, and for a repeat.
    std::optional<QByteArray> keyIn(const Subscription& subscription, const QByteArray& channel,
                                    const QByteArray& message);

private:
    QByteArray m_lastKey;
    qsizetype m_repeatsToCome = 0;
    bool m_keyeventIsRepeat = false;
};

} // namespace scoreline::inline keys
