#pragma once

#include "app/cli/cli_command.h"
#include "models/limiters/sliding_log/request_replay.h"
#include "models/limiters/subjects/key_reset.h"

// What the `window` commands share.

namespace scoreline::app {

/// --limit and --window.
QList<Parameter> ruleParameters();
/// The same with --burst and --algorithm.
QList<Parameter> anyKindParameters();
/// Makes those options part of every key's pattern.
Result<Done> applyRuleOptions(Invocation& call);
Result<Done> checkRuleIsGiven(const Pattern& pattern);
/// Connects, and describes KEY, which must be a plain sorted set.
Task<limiters::LimiterKey> openLimiterKey(Invocation& call);

/// A subject's kind, rule and usage. `quota` is nullopt if it could not be read.
QJsonObject quotaJson(const KeyFacts& facts, const std::optional<limiters::Quota>& quota);
/// `admitted`, `denied` and `worst_window`.
QJsonObject replayJson(const limiters::RequestReplay& replay, double width);

Task<Outcome> previewOrReset(Invocation& call, limiters::KeyResetPlan plan);
Task<Outcome> undoKeyReset(Invocation& call, UndoJournal& journal, RecordedChange change);

QList<CliCommand> windowTrafficCommands();
QList<CliCommand> windowUserCommands();
CliCommand windowTestCommand();

} // namespace scoreline::app
