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

/// Parses the reply to readMeta(). nullopt if the key is not one of Scoreline's queues.
std::optional<Unit> unitInQueueMeta(const Reply& meta);

/// The queue that this key could be a companion of, judging only by its name.
std::optional<QByteArray> possibleOwnerQueue(const QByteArray& key);

/// The same, but only for unambiguous names: the meta key, or one that ends in the queue's name as a hash
/// tag. `{shop}:mail:done` could belong to any program.
std::optional<QByteArray> ownerQueue(const QByteArray& key);

} // namespace scoreline::inline keys
