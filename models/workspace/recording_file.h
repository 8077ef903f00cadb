#pragma once

#include "models/keys/patterns/pattern.h"

namespace scoreline::workspace {

/// A saved trace, and where to open it.
struct RecordingFile {
    QString path;
    /// `now` is the recording's end.
    Moment time = FromNow();
    /// What the command line says about all keys.
    Pattern settings;
    /// Starts at its first finding instead, if it has one.
    bool showsFinding = false;
};

} // namespace scoreline::workspace
