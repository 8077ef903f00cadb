#pragma once

#include "models/base/async/batch_work.h"
#include "models/keys/patterns/pattern_store.h"
#include "models/traces/faults/trace_finding.h"
#include "models/traces/file/recording_reader.h"
#include "models/traces/replay/write_log.h"

namespace scoreline::traces {

/// Runs a whole recording on the private server. It fills the trace and the log, and returns the findings.
/// The progress counts commands.
Task<QList<TraceFinding>> replayRecording(RecordingReader& reader, ReplayServer& server,
                                          const PatternStore& patterns, Trace& trace, WriteLog& log,
                                          ProgressControl control);

} // namespace scoreline::traces
