#pragma once

#include "models/queues/status/queue_evidence.h"

namespace scoreline::queues {

/// Compares the newest failed and completed jobs, in at most three round trips. Libraries remove the two
/// kinds at different paces, so only a period for which both are still kept is compared.
Task<KeptOutcomes> readKeptOutcomes(QueueReader& reader, DescribedQueue queue, double now);

} // namespace scoreline::queues
