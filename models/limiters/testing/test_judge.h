#pragma once

#include "models/limiters/testing/test_report.h"

namespace scoreline::limiters {

/// A pure function, which also takes the record of a test that is still running. It names a fault only if no
/// right limiter could have given these answers.
TestReport judgeTest(const TestRecord& record);

} // namespace scoreline::limiters
