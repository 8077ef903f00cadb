#pragma once

#include "models/base/async/batch_work.h"
#include "models/keys/session/session.h"
#include "models/traces/file/recording_info.h"

#include <QFile>

namespace scoreline::traces {

inline constexpr Duration usualRecordingTime = 30s;
inline constexpr Duration maxRecordingTime = 1h;

struct RecordingOptions {
    [[nodiscard]] Result<Done> validate(const Policy& policy) const;

    KeyChoice choice;
    Duration length = usualRecordingTime;
    bool keepsValues = true;
    qint64 commandLimit = maxCommands;
    /// Its score is read even if its set is too large.
    std::optional<QByteArray> member;
    /// Called once the starting state has been read.
    std::function<void()> onStarted;
};

/// What the user is told before MONITOR starts.
QString monitorCostText();

/// Records with MONITOR, into a temporary file that only the user can read. A stop, a limit and a lost
/// connection end the recording and keep it. The progress counts commands. Reads that `session` makes
/// meanwhile are left out.
Task<std::shared_ptr<QFile>> record(Session& session, RecordingOptions options, ProgressControl control = {});

} // namespace scoreline::traces
