#pragma once

#include "models/queues/descriptions/library_description.h"

namespace scoreline::queues {

/// The key that stands for the queue. It need not exist.
QByteArray keyOf(const QueueAddress& queue);
/// The queue's own name: `emails`. A stream's includes its group.
QByteArray nameOf(const QueueAddress& queue);
/// The same with its prefix, unless that is the usual one.
QString qualifiedNameOf(const QueueAddress& queue);
/// "BullMQ queue emails"
QString queueTitle(const QueueAddress& queue);
/// "a, b and 3 more"
QString queueNamesText(const QList<QByteArray>& names);

/// The library's queue that has a key of this name, judging only by the name.
std::optional<QueueAddress> addressIn(const LibraryDescription& library, const QByteArray& key);
/// The keys that hold the queue's jobs, except those that it shares with other queues.
QList<QByteArray> ownKeysOf(const QueueAddress& queue);

} // namespace scoreline::queues
