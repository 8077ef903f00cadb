#pragma once

#include "models/keys/key_facts.h"

namespace scoreline {

enum class ExportFormat { Csv, JsonLines };

struct ExportRequest {
    KeyFacts facts;
    ScoreRange range;
    ExportFormat format = ExportFormat::Csv;
};

using ExportSink = std::function<Task<Done>(QByteArray chunk)>;
using ExportProgress = std::function<void(qint64 done, qint64 total)>;

/// Returns how many members were written. Dropping the task stops it.
Task<qint64> exportMembers(Session& session, ExportRequest request, ExportSink sink,
                           ExportProgress onProgress = {});

/// The file appears only when it is complete.
Task<qint64> exportToFile(Session& session, ExportRequest request, QString path,
                          ExportProgress onProgress = {});

} // namespace scoreline
