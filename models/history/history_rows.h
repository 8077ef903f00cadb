#pragma once

// How values are written in the tables of the history file.

#include "models/history/measure.h"
#include "models/history/shape.h"

#include <QVariant>

namespace scoreline::history {

/// Repeats `form` for each measure, with the measure's name as `%1`.
QString forEachMeasure(const QString& form, std::span<const Measure> measures = allMeasures);
/// A subquery whose parameters are the server and the key.
QString seriesId();
/// Never a null string, which Qt would bind as NULL.
QString hexOf(const QByteArray& key);
/// The placeholder key of the series that holds server-wide marks.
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
/// `nullopt` if the row is invalid.
std::optional<Shape> shapeFrom(const QVariantList& row);

} // namespace scoreline::history
