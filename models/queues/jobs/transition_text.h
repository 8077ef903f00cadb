#pragma once

#include "models/server/redis/command.h"
#include "models/server/redis/reply.h"

namespace scoreline::queues {

/// What the reply of a job script means: "claimed email:42".
QString transitionReplyText(const Command& call, const Reply& reply);

} // namespace scoreline::queues
