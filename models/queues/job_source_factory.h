#pragma once

#include "models/queues/records/queue_reader.h"
#include "models/queues/sources/job_source.h"

namespace scoreline::queues {

/// The queue that the key belongs to, or nullopt if it has nothing to do with jobs. A sorted set that is only
/// named like a queue counts. Sends no commands.
std::optional<QueueAddress> queueOf(const Session& session, const KeyFacts& facts);

/// The queue that the key belongs to: a recognised library's, or else one in Scoreline's own layout.
std::unique_ptr<JobSource> jobSourceFor(Session& session, const KeyFacts& facts);
/// Sources with the same reader share the reads that they have in common.
std::unique_ptr<JobSource> jobSourceFor(const std::shared_ptr<QueueReader>& reader, const KeyFacts& facts);

/// For a search of all queues: those that share keys become their one installation.
QList<std::shared_ptr<JobSource>> withoutOverlap(const QList<std::shared_ptr<JobSource>>& sources);

} // namespace scoreline::queues
