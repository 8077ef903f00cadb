#pragma once

#include <QString>

namespace scoreline::queues {

/// What an operator can do to jobs, in any queue that has the notion.
enum class JobAction { Retry, RunNow, Acknowledge, Claim, Remove };

/// "Run now"
QString titleOf(JobAction action);

} // namespace scoreline::queues
