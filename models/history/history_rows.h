#pragma once

// How values are written in the tables of the history file.

#include "models/history/measure.h"
#include "models/history/shape.h"

#include <QVariant>

namespace scoreline::history {

/// `form` once for each measure, with its name for `%1`.
QString forEachMeasure(const QString& form);
/// A subquery that takes the server and the key.
QString seriesId();
/// Never a null string, which Qt would bind as NULL.
QString hexOf(const QByteArray& key);
/// Stands for the key in the series of a server's own marks.
QString wholeServer();
qint64 storedTime(Instant time);
Instant timeFrom(const QVariant& stored);

QString sampleColumns();
QVariantList sampleRow(const Sample& sample);
Sample sampleFrom(const QVariantList& row);

QString bucketColumns();
Period periodFrom(const QVariantList& row);

QString shapeColumns();
QVariantList shapeRow(const Shape& shape);
/// Nothing if the row makes no sense.
std::optional<Shape> shapeFrom(const QVariantList& row);

} // namespace scoreline::history
