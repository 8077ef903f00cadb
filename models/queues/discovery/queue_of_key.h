#pragma once

#include "models/keys/facts/key_facts.h"

namespace scoreline::queues {

/// The described library's queue that these facts name or imply. Sends no commands.
std::optional<QueueAddress> describedQueueOf(const KeyFacts& facts);

/// The queues that a key of any type belongs to, even if it does not exist at the moment. There are several
/// only for a stream, which has one for each consumer group.
Task<QList<QueueAddress>> findQueuesOf(Session& session, QByteArray key);

/// Stands in for the facts of a queue's key, where that is not a sorted set or has not been read.
KeyFacts factsOfQueue(const QueueAddress& queue);

/// An OpenKey::QueueLookup. A stream stands for its first consumer group.
Task<std::optional<KeyFacts>> lookUpQueue(Session& session, QByteArray key, Result<KeyFacts> described);

/// Like describeKey(), but any key of a queue gives the facts of that queue. `group` chooses among a stream's
/// consumer groups, and may be empty if it has only one.
Task<KeyFacts> describeQueueKey(Session& session, QByteArray key, QByteArray group = {});

} // namespace scoreline::queues
