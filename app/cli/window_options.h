#pragma once

#include "app/cli/cli_command.h"
#include "models/limiters/request_replay.h"

// What the `window` commands share.

namespace scoreline::app {

struct GivenRule {
    qint64 limit = 0;
    Span window;
};

/// --limit and --window.
QList<Parameter> ruleParameters();
/// The key's pattern supplies whatever the options omit.
Result<GivenRule> givenRule(const Arguments& arguments, const Pattern& pattern);
/// Connects, and describes KEY.
Task<limiters::LimiterKey> openLimiterKey(Invocation& call);

/// `admitted`, `denied` and `worst_window`.
QJsonObject replayJson(const limiters::RequestReplay& replay, double width);

QList<CliCommand> windowTrafficCommands();

} // namespace scoreline::app
