#pragma once

#include "models/queues/status/library_code.h"

namespace scoreline::queues {

/// The queue with its library's description and code. A library without code of its own gets the defaults.
DescribedQueue describeQueue(const QueueAddress& address);

const LibraryCode& bullCode();
const LibraryCode& bullMqCode();
const LibraryCode& beeQueueCode();
const LibraryCode& sidekiqCode();
const LibraryCode& rqCode();
const LibraryCode& celeryCode();
const LibraryCode& laravelCode();
const LibraryCode& asynqCode();
const LibraryCode& arqCode();
const LibraryCode& streamsCode();
const LibraryCode& ownQueueCode();

} // namespace scoreline::queues
