#pragma once

#include "models/history/sample_store.h"

#include <QWidget>

namespace scoreline::views {

/// Saves all stored samples of these keys in `range` as CSV.
Task<Done> saveHistoryCsv(history::SampleStore& store, QList<QByteArray> keys,
                          std::pair<Instant, Instant> range, QString path);

/// The same for the samples of a whole queue.
Task<Done> saveQueueHistoryCsv(history::SampleStore& store, QueueAddress queue,
                               std::pair<Instant, Instant> range, QString path);

/// The charts as PNG, under their keys' names in the lines' colours. Drawn before this returns.
Task<Done> saveChartsImage(QWidget& charts, const QList<QByteArray>& keys, const QString& caption,
                           const QString& path);

} // namespace scoreline::views
