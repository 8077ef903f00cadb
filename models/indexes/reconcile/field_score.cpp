#include "models/indexes/reconcile/field_score.h"

#include "models/base/values/score.h"
#include "models/base/values/time_parsing.h"
#include "models/base/values/time_text.h"
#include "models/keys/patterns/unit_guess.h"

#include <QJsonDocument>
#include <QJsonObject>
#include <QRegularExpression>

#include <cmath>

namespace scoreline::indexes {
namespace {

constexpr qsizetype maxValueLength = 64;

Duration resolutionOf(Unit unit)
{
    if (unit == Unit::Seconds || unit == Unit::NegatedSeconds) {
        return 1s;
    }
    return unit == Unit::Milliseconds || unit == Unit::MillisecondsWithSequence ? Duration(1ms) : 1us;
}

/// The precision with which the date is written.
Duration resolutionOf(const QString& date)
{
    static const QRegularExpression timeOfDay(R"([Tt ]\d\d:\d\d(:\d\d(?:[.,](\d+))?)?)");
    const QRegularExpressionMatch match = timeOfDay.match(date);
    if (!match.hasMatch() || match.capturedLength(1) == 0) {
        return match.hasMatch() ? Duration(1min) : 24h;
    }
    Duration resolution = 1s;
    for (qsizetype digit = 0; digit < match.capturedLength(2) && resolution > 1us; ++digit) {
        resolution /= 10;
    }
    return resolution;
}

FieldScore converted(Instant time, Duration resolution, ScoreCodec codec, bool wholeScores)
{
    const double exact = codec.scoreOf(time);
    const double step = codec.unit() == Unit::MillisecondsWithSequence ? stepOf(codec) : 1;
    return {wholeScores ? std::trunc(exact / step) * step : exact, exact,
            std::max(stepOf(codec), std::abs(codec.lengthOf(resolution)))};
}

std::optional<QByteArray> textOf(const QJsonValue& value)
{
    if (value.isDouble()) {
        return scoreText(value.toDouble());
    }
    return value.isString() ? std::optional(value.toString().toUtf8()) : std::nullopt;
}

} // namespace

bool FieldScore::agreesWith(double indexScore) const
{
    return indexScore == score || std::abs(indexScore - exact) < tolerance;
}

std::optional<FieldScore> readFieldScore(const QByteArray& text, ScoreCodec codec, bool wholeScores)
{
    if (text.size() > maxValueLength) {
        return std::nullopt;
    }
    if (const std::optional<double> number = parseScore(text.trimmed())) {
        const Unit unit = unitBySize(*number);
        if (!codec.hasDates() || unit == Unit::Plain || isDateOfThisCentury(*number, codec)) {
            return FieldScore{*number, *number, stepOf(codec)};
        }
        return converted(*ScoreCodec(unit).instantOf(*number), resolutionOf(unit), codec, wholeScores);
    }
    const QString date = QString::fromUtf8(text);
    const std::optional<Instant> time = parseIsoInstant(date);
    if (!codec.hasDates() || !time) {
        return std::nullopt;
    }
    return converted(*time, resolutionOf(date), codec, wholeScores);
}

std::optional<QByteArray> jsonField(const QByteArray& document, const QByteArray& name)
{
    const QJsonObject object = QJsonDocument::fromJson(document).object();
    const QString path = QString::fromUtf8(name);
    if (object.contains(path)) {
        return textOf(object.value(path));
    }
    QJsonValue value = object;
    for (const QString& part : path.split(u'.')) {
        value = value.toObject().value(part);
    }
    return textOf(value);
}

QList<QByteArray> jsonFieldNames(const QByteArray& document)
{
    const QJsonObject object = QJsonDocument::fromJson(document).object();
    QList<QByteArray> names;
    for (const QString& name : object.keys()) {
        names.append(name.toUtf8());
        for (const QString& inner : object.value(name).toObject().keys()) {
            names.append(QString(name + u'.' + inner).toUtf8());
        }
    }
    return names;
}

double stepOf(ScoreCodec codec)
{
    return codec.hasDates() ? std::abs(codec.lengthOf(resolutionOf(codec.unit()))) : 0;
}

QString toleranceText(double tolerance, ScoreCodec codec)
{
    if (tolerance == 0 || !codec.hasDates()) {
        return tr("exactly");
    }
    const Duration length(std::llround(tolerance / std::abs(codec.unitsPerSecond()) * 1e6));
    return tr("to within %1").arg(length < 1ms ? tr("%1 µs").arg(length.count()) : durationText(length));
}

} // namespace scoreline::indexes
