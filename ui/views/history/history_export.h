#pragma once

#include "models/history/sample_store.h"

#include <QWidget>

namespace scoreline::views {

/// Stored samples, and what the file calls them.
struct ExportedSeries {
    QByteArray series;
    QByteArray key;
};

/// Saves all their samples in `range` as CSV. `measures` must outlive the task.
Task<Done> saveHistoryCsv(history::SampleStore& store, QList<ExportedSeries> exported,
                          std::span<const history::Measure> measures, std::pair<Instant, Instant> range,
                          QString path);

/// The charts as PNG, under their keys' names in the lines' colours. Drawn before this returns.
Task<Done> saveChartsImage(QWidget& charts, const QList<QByteArray>& keys, const QString& caption,
                           const QString& path);

} // namespace scoreline::views
