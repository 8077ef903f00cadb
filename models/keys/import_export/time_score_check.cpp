#include "models/keys/import_export/time_score_check.h"

#include "models/base/values/score.h"
#include "models/base/values/time_text.h"
#include "models/keys/import_export/time_column.h"
#include "models/keys/patterns/unit_guess.h"

#include <QRegularExpression>

#include <algorithm>

namespace scoreline::inline keys {
namespace {

/// True if the score stands for a time between the two, in some unit.
bool liesBetween(double score, Instant after, Instant before)
{
    static const QList<Unit> units = allUnits();
    return std::ranges::any_of(units, [&](Unit unit) {
        const std::optional<Instant> instant = ScoreCodec(unit).instantOf(score);
        return instant && *instant > after && *instant < before;
    });
}

/// A fast path for exported rows, which avoids the general time parser.
bool agreesAsExported(const QByteArray& time, double score)
{
    constexpr qsizetype exportedLength = 24;
    if (time.size() != exportedLength || !time.endsWith('Z')) {
        return false;
    }
    const QDateTime read = QDateTime::fromString(QString::fromLatin1(time), Qt::ISODateWithMs);
    return read.isValid() && liesBetween(score, toInstant(read) - 1ms, toInstant(read) + 1ms);
}

/// The precision of the written time. nullopt for a date without a time.
std::optional<Duration> stepOf(const QByteArray& time, const WrittenTime& written)
{
    static const QRegularExpression clock(R"(\d:\d\d(:\d\d([.,]\d+)?)?)");
    const QRegularExpressionMatch match = clock.match(QString::fromUtf8(time));
    if (!match.hasMatch()) {
        return written.time == QTime(0, 0) ? std::nullopt : std::optional<Duration>(1min);
    }
    Duration step = match.capturedLength(1) > 0 ? 1s : 1min;
    for (qsizetype digits = 1; digits < match.capturedLength(2) && step > 1ms; ++digits) {
        step /= 10;
    }
    return step;
}

/// A spreadsheet may have dropped the zone, and changed the order of day and month.
bool agreesAsWritten(const QByteArray& time, double score)
{
    const std::optional<WrittenTime> written = parseWrittenTime(time);
    if (!written) {
        return parseScore(time) == score;
    }
    const std::optional<Duration> step = stepOf(time, *written);
    QList<Instant> readings;
    for (const QDate date : {written->dayFirst, written->monthFirst}) {
        if (date.isValid()) {
            readings.append(toInstant(QDateTime(date, written->time, Qt::UTC)) -
                            written->offset.value_or(0min));
        }
        if (const QDateTime local(date, written->time); !written->offset && local.isValid()) {
            readings.append(toInstant(local));
        }
    }
    return std::ranges::any_of(readings, [&](Instant reading) {
        reading += written->fraction;
        return liesBetween(score, reading - step.value_or(1ms), reading + step.value_or(24h));
    });
}

} // namespace

Result<Done> checkTimeMatchesScore(const FileRow& row, double score)
{
    const Unit unit = unitBySize(score);
    if (row.time.isEmpty() || (unit == Unit::Plain && !row.mayBeExported) ||
        agreesAsExported(row.time, score) || agreesAsWritten(row.time, score)) {
        return Done{};
    }
    const std::optional<Instant> instant = ScoreCodec(unit).instantOf(score);
    const QString shown = quotedCell(row.value);
    return lineError(row.line,
                     tr("The score and the time of %1 disagree: the score is %2, and the time %3.")
                         .arg(quotedCell(row.name),
                              instant ? tr("%1 (%2)").arg(shown, isoText(*instant)) : shown,
                              quotedCell(row.time)),
                     tr("Clear the one that is wrong."));
}

} // namespace scoreline::inline keys
