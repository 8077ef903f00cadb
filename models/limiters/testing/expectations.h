#pragma once

#include "models/limiters/testing/test_record.h"

namespace scoreline::limiters {

/// Sets what a right limiter would have answered to each request, given its answers so far. That is Either
/// unless it is the same for every moment at which the requests can have been decided. So a slow program or a
/// busy machine makes a test less telling, and never wrong. A fixed window is held to a sliding log's
/// answers.
void setExpectations(ScenarioRun& run, const TestRecord& record, Algorithm algorithm, qint64 capacity);

} // namespace scoreline::limiters
