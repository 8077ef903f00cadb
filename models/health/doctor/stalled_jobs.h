#pragma once

#include "models/health/doctor/evidence.h"

namespace scoreline::health {

/// The common prefix of a Bull or BullMQ queue's keys. Empty for any other key.
QByteArray bullQueuePrefix(const KeyFacts& facts);

/// Bull and BullMQ keep a lease as a lock with a TTL, and not in a sorted set. This finds the active jobs
/// whose lock is gone, and notes them on one key of each queue.
Task<Done> findStalledJobs(Session& session, QList<KeyEvidence*> keys);

} // namespace scoreline::health
