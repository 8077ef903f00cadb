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

/// Writes each member that stays in the range during the export, once, in score order, and returns the count.
/// The sink gets nothing until all are read. Fails if stopped, or if the key is missing or disappears.
Task<qint64> exportMembers(Session& session, ExportRequest request, ExportSink sink,
                           ProgressControl control = {});

/// The file appears only when it is complete.
Task<qint64> exportToFile(Session& session, ExportRequest request, QString path,
                          ProgressControl control = {});

} // namespace scoreline::inline keys
