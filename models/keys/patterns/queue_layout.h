#pragma once

#include "models/base/values/score_codec.h"
#include "models/server/redis/command.h"
#include "models/server/redis/reply.h"

namespace scoreline::inline keys {

/// The keys of one queue, in layout 1.
struct QueueKeys {
    explicit QueueKeys(const QByteArray& queue);

    /// In the order that the job scripts take them.
    [[nodiscard]] QList<QByteArray> all() const { return {scheduled, leases, done, dead, jobs, meta}; }
    [[nodiscard]] Command readMeta() const;

    QByteArray scheduled;
    QByteArray leases;
    QByteArray done;
    QByteArray dead;
    QByteArray jobs;
    QByteArray meta;
};

/// From the reply to readMeta(). Nothing if the key is not one of Scoreline's queues.
std::optional<Unit> unitInQueueMeta(const Reply& meta);

/// The queue that this key would be a companion of, going by its name alone.
std::optional<QByteArray> queueThatCouldOwn(const QByteArray& key);

/// The same where the name is beyond doubt: it ends in a copy of the queue's name as a hash tag, or is the
/// meta key. `{shop}:mail:done` could be anyone's.
std::optional<QByteArray> queueOwning(const QByteArray& key);

} // namespace scoreline::inline keys
