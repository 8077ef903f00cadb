#pragma once

#include "models/core/batch_work.h"
#include "models/keys/key_facts.h"

namespace scoreline {

enum class ExportFormat { Csv, JsonLines };

struct ExportRequest {
    KeyFacts facts;
    ScoreRange range;
    ExportFormat format = ExportFormat::Csv;
};

using ExportSink = std::function<Task<Done>(QByteArray chunk)>;

/// Returns how many members were written. An export that is stopped fails.
Task<qint64> exportMembers(Session& session, ExportRequest request, ExportSink sink, Steering steering = {});

/// The file appears only when it is complete.
Task<qint64> exportToFile(Session& session, ExportRequest request, QString path, Steering steering = {});

} // namespace scoreline
