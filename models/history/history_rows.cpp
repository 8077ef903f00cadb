#include "models/history/history_rows.h"

#include <cmath>

namespace scoreline::history {
namespace {

using std::chrono::milliseconds;

/// A file that was edited or damaged must not make later sums overflow.
constexpr qint64 largestValue = qint64{1} << 53;
constexpr qint64 latestTime = 253'402'300'799'999;
constexpr qsizetype maxShapeColumns = 200;

qint64 numberFrom(const QVariant& stored)
{
    return std::clamp<qint64>(stored.toLongLong(), 0, largestValue);
}

} // namespace

QString forEachMeasure(const QString& form, std::span<const Measure> measures)
{
    return mapped(measures, [&](Measure measure) { return form.arg(measureName(measure)); }).join(", ");
}

QString seriesId()
{
    return QStringLiteral("(SELECT id FROM series WHERE server = ? AND key_hex = ?)");
}

QString hexOf(const QByteArray& key)
{
    return key.isEmpty() ? QStringLiteral("") : QString::fromLatin1(key.toHex());
}

QString wholeServer()
{
    return QStringLiteral("server");
}

qint64 storedTime(Instant time)
{
    return std::chrono::floor<milliseconds>(time.time_since_epoch()).count();
}

Instant timeFrom(const QVariant& stored)
{
    return Instant(milliseconds(std::min(numberFrom(stored), latestTime)));
}

QString sampleColumns()
{
    return "time_ms, interval_ms, scaled, " + forEachMeasure("%1");
}

QVariantList sampleRow(const Sample& sample)
{
    QVariantList row{storedTime(sample.time), storedTime(Instant(sample.interval)),
                     sample.bytesAreScaled ? 1 : 0};
    for (const Measure measure : allMeasures) {
        const std::optional<qint64> value = valueIn(sample, measure);
        row.append(value ? QVariant(*value) : QVariant());
    }
    return row;
}

Sample sampleFrom(const QVariantList& row)
{
    Sample sample{.time = timeFrom(row[0]),
                  .interval = timeFrom(row[1]).time_since_epoch(),
                  .bytesAreScaled = row[2].toBool()};
    for (qsizetype column = 3; column < row.size(); ++column) {
        setValueIn(sample, allMeasures.at(static_cast<std::size_t>(column - 3)),
                   row[column].isNull() ? std::nullopt : std::optional(numberFrom(row[column])));
    }
    return sample;
}

QString bucketColumns()
{
    return "first_ms, last_ms, due_ms, gap_from_ms, gap_to_ms, estimated, " +
           forEachMeasure("%1_low, %1_high");
}

Period periodFrom(const QVariantList& row)
{
    Period period;
    period.first = timeFrom(row[0]);
    period.last = timeFrom(row[1]);
    period.due = timeFrom(row[2]);
    if (!row[3].isNull()) {
        period.gap = std::pair(timeFrom(row[3]), timeFrom(row[4]));
    }
    period.bytesAreEstimate = row[5].toBool();
    qsizetype column = 6;
    for (std::optional<Extremes>& value : period.values) {
        if (!row[column].isNull()) {
            value = Extremes{numberFrom(row[column]), numberFrom(row[column + 1])};
        }
        column += 2;
    }
    return period;
}

QString shapeColumns()
{
    return QStringLiteral("time_ms, members, unit, start, step, outside, past, counts");
}

QVariantList shapeRow(const Shape& shape)
{
    QString counts = QStringLiteral("");
    for (const qint64 count : shape.counts) {
        counts += QString::number(count) + u' ';
    }
    return {storedTime(shape.time),
            shape.members(),
            unitName(shape.codec.unit()),
            shape.start,
            shape.step,
            shape.outside,
            shape.past,
            counts};
}

std::optional<Shape> shapeFrom(const QVariantList& row)
{
    const Result<Unit> unit = parseUnit(row[2].toString());
    Shape shape{.time = timeFrom(row[0]),
                .codec = ScoreCodec(unit.value_or(Unit::Plain)),
                .start = row[3].toDouble(),
                .step = row[4].toDouble(),
                .outside = numberFrom(row[5]),
                .past = numberFrom(row[6])};
    for (const QString& count : row[7].toString().split(u' ', Qt::SkipEmptyParts)) {
        shape.counts.append(numberFrom(count));
    }
    const bool isValid = unit && shape.step > 0 && std::isfinite(shape.range().width()) &&
                         shape.counts.size() <= maxShapeColumns;
    return isValid ? std::optional(shape) : std::nullopt;
}

} // namespace scoreline::history
