#pragma once

#include "models/base/error.h"
#include "models/base/values/time.h"
#include "models/server/redis/command.h"
#include "models/server/redis/reply.h"

#include <QObject>

namespace scoreline::inline server {

/// The moment of a recording that a private server holds. A Client whose policy has one sees the keys, the
/// time and the TTLs of that moment, and is refused whatever the recording does not know.
class ReplayedMoment : public QObject {
    Q_OBJECT

public:
    /// `isKnown` tells whether the recording has a key's contents at the current moment.
    explicit ReplayedMoment(std::function<bool(const QByteArray&)> isKnown) : m_isKnown(std::move(isKnown)) {}

    /// What to give PEXPIREAT for a key that expired at this Unix time in ms. It is a large multiple, so the
    /// private server never expires the key, and PTTL still reveals the exact time.
    static qint64 storedExpiry(qint64 deadline);
    /// The reverse, from a reply of PTTL.
    static qint64 deadlineOf(qint64 storedTtl);
    /// PTTL gives less than this for the keys that expire at `deadline` or before.
    static qint64 storedTtlAfter(qint64 deadline);

    [[nodiscard]] Instant now() const { return m_now; }
    void setNow(Instant now);
    /// For when the private server is gone.
    void close();

    [[nodiscard]] Result<Done> check(const Command& command) const;
    /// Rewrites the private server's reply to TIME, PTTL and the like.
    void adjust(const Command& command, Reply& reply) const;

signals:
    void moved();
    /// The user has dragged "now".
    void moveWanted(scoreline::Instant time);

private:
    std::function<bool(const QByteArray&)> m_isKnown;
    Instant m_now;
};

} // namespace scoreline::inline server
