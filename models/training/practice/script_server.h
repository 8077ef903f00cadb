#pragma once

#include "models/limiters/testing/test_run.h"

namespace scoreline::training {

/// Tests a limiter's Lua script on a server that is started for it, and removed afterwards.
Task<limiters::TestReport> testScript(QByteArray source, QByteArray key, limiters::TestedRule rule,
                                      ProgressControl control = {}, limiters::TestWatcher watch = {});

} // namespace scoreline::training
