#pragma once

#include "models/base/async/batch_work.h"
#include "models/limiters/testing/test_report.h"
#include "models/limiters/testing/tested_limiter.h"

namespace scoreline::limiters {

/// Is shown the record after each answer.
using TestWatcher = std::function<void(const TestRecord&)>;

/// Runs the scenarios on fresh subjects whose names start with `key`, in about three windows. A stop gives
/// the report so far.
Task<TestReport> testLimiter(TestedLimiter limiter, QByteArray key, TestedRule rule,
                             ProgressControl control = {}, TestWatcher watch = {});

} // namespace scoreline::limiters
