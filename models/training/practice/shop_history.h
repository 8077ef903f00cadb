#pragma once

#include "models/keys/session/session.h"

namespace scoreline::training {

/// Makes up the last day's samples and snapshots of the shop's keys, so that they lead to what the keys hold
/// now, and stores them in a history file. Returns the time of the last one.
Task<Instant> simulateLastDay(Session& shopSession, QString historyPath);

} // namespace scoreline::training
