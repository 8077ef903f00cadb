#pragma once

#include "models/base/async/batch_work.h"
#include "models/keys/facts/key_facts.h"

namespace scoreline::inline keys {

enum class ExportFormat { Csv, JsonLines };

struct ExportRequest {
    KeyFacts facts;
    ScoreRange range;
    ExportFormat format = ExportFormat::Csv;
};

using ExportSink = std::function<Task<Done>(QByteArray chunk)>;

/// Writes each member that is in the range throughout, once, from the lowest score up, and returns how many.
/// The sink gets nothing until all are read. It fails if it is stopped, or if the key is missing or goes.
Task<qint64> exportMembers(Session& session, ExportRequest request, ExportSink sink, Steering steering = {});

/// The file appears only when it is complete.
Task<qint64> exportToFile(Session& session, ExportRequest request, QString path, Steering steering = {});

} // namespace scoreline::inline keys
