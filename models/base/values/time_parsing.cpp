#include "models/base/values/time_parsing.h"

#include "models/base/values/ambiguity.h"
#include "models/base/values/bytes.h"
#include "models/base/values/number_parsing.h"
#include "models/base/values/score.h"
#include "models/base/values/time_text.h"
#include "models/base/values/written_time.h"

#include <QHash>
#include <QRegularExpression>
#include <QTimeZone>

#include <cmath>

namespace scoreline::inline base {
namespace {

constexpr double maxSpanMicros = 100 * 365.25 * 86400e6;

/// Whether a date without a time means the start or the end of that day.
enum class DayEdge { Start, End };

QString quoted(const QString& text)
{
    return u'"' + previewText(text.toUtf8(), 60) + u'"';
}

Failure malformedDuration(const QString& text)
{
    return fail(ErrorKind::BadInput, tr("%1 is not a duration.").arg(quoted(text)),
                tr("Write 500ms, 10s, 1h30m or 2 days."));
}

Result<double> microsPer(const QString& unit, const QString& text)
{
    static const QHash<QString, double> units = [] {
        QHash<QString, double> table;
        for (const auto& [names, micros] :
             {std::pair{"us µs μs usec usecs microsecond microseconds", 1.0},
              std::pair{"ms msec msecs millis millisecond milliseconds", 1e3},
              std::pair{"s sec secs second seconds", 1e6}, std::pair{"m min mins minute minutes", 60e6},
              std::pair{"h hr hrs hour hours", 3600e6}, std::pair{"d day days", 86400e6},
              std::pair{"w wk wks week weeks", 7 * 86400e6}}) {
            for (const QString& name : QString::fromUtf8(names).split(u' ')) {
                table.insert(name, micros);
            }
        }
        return table;
    }();
    static const QRegularExpression calendarUnit(R"(\A(?:mos?|months?|y|yrs?|years?)\z)");
    static const QRegularExpression afterHours(R"([hH]\s*[0-9.]+\s*M)");
    if (unit == "M" && !text.contains(afterHours)) {
        return failAsAmbiguous(text, tr("M could mean minutes or months."),
                               tr("Write m for minutes, or give days, such as 30d."));
    }
    const QString name = unit.toLower();
    if (name.contains(calendarUnit)) {
        return failAsAmbiguous(text, tr("months and years differ in length."),
                               tr("Give days, such as 30d or 365d."));
    }
    return units.contains(name) ? Result<double>(units.value(name)) : malformedDuration(text);
}

Result<double> microsIn(const QString& text)
{
    static const QRegularExpression part(
        R"(\G(?:\A|(?<=\p{L}),? ?(?:and )?)([0-9]+(?:,[0-9]+)*+(?:\.[0-9]+)?|\.[0-9]+) ?(\p{L}+))");
    double micros = 0;
    qsizetype end = 0;
    for (QRegularExpressionMatchIterator parts = part.globalMatch(text); parts.hasNext();) {
        const QRegularExpressionMatch match = parts.next();
        const Result<double> unit = microsPer(match.captured(2), text);
        const Result<QString> number = withoutGroupingCommas(match.captured(1));
        if (!unit || !number) {
            return fail(unit ? number.error() : unit.error());
        }
        bool isNumber = false;
        micros += number->toDouble(&isNumber) * *unit;
        if (!isNumber) {
            return malformedDuration(text);
        }
        end = match.capturedEnd();
    }
    return end > 0 && end == text.size() ? Result<double>(micros) : malformedDuration(text);
}

Failure malformedMoment(const QString& text)
{
    return fail(ErrorKind::BadInput, tr("%1 is not a time.").arg(quoted(text)),
                tr("Write 2026-12-20T09:00:00Z, 20 Dec 2026, today, now, now-5m, or a raw score."));
}

std::optional<WrittenTime> isoTimeIn(const QString& text)
{
    static const QRegularExpression iso(
        R"(^(\d{4})-(\d\d)-(\d\d)(?:[T ](\d\d):(\d\d)(?::(\d\d)(?:[.,](\d{1,9}))?)?)?)"
        R"( ?(?:(Z|UTC)|([+-])([01]\d)(?::?([0-5]\d))?)?$)",
        QRegularExpression::CaseInsensitiveOption);
    const QRegularExpressionMatch match = iso.match(text);
    const auto field = [&](int index) { return match.captured(index).toInt(); };
    const QDate date(field(1), field(2), field(3));
    WrittenTime written{.dayFirst = date,
                        .monthFirst = date,
                        .time = QTime(field(4), field(5), field(6)),
                        .fraction = Duration(match.captured(7).leftJustified(6, u'0', true).toInt()),
                        .hasTimeOfDay = match.hasCaptured(4)};
    if (match.hasCaptured(8) || match.hasCaptured(9)) {
        written.offset =
            std::chrono::minutes((field(10) * 60 + field(11)) * (match.captured(9) == "-" ? -1 : 1));
    }
    return match.hasMatch() && date.isValid() && written.time.isValid() ? std::optional(written)
                                                                        : std::nullopt;
}

Result<QDate> dateIn(const WrittenTime& written, const QString& text)
{
    if (written.hasShortYear) {
        return failAsAmbiguous(text, tr("it is not clear which number is the year."),
                               tr("Write the year with four digits."));
    }
    if (!written.dayFirst.isValid()) {
        return written.monthFirst;
    }
    if (!written.monthFirst.isValid() || written.dayFirst == written.monthFirst || written.isDotted) {
        return written.dayFirst;
    }
    return failAsAmbiguous(
        text, tr("the day or the month could come first."),
        tr("Write %1 or %2.")
            .arg(written.dayFirst.toString(Qt::ISODate), written.monthFirst.toString(Qt::ISODate)));
}

Instant startOf(QDate day, std::optional<std::chrono::minutes> offset)
{
    return offset ? toInstant(day.startOfDay(Qt::UTC)) - *offset : toInstant(day.startOfDay());
}

Result<Instant> instantOn(QDate date, const WrittenTime& written, DayEdge edge, const QString& text)
{
    if (!written.hasTimeOfDay) {
        return edge == DayEdge::Start ? startOf(date, written.offset)
                                      : startOf(date.addDays(1), written.offset) - Duration(1);
    }
    return written.instantOn(date, quoted(text));
}

/// Replaces `today`, `yesterday` or `tomorrow` with the local date.
QString withDayNameAsDate(const QString& text)
{
    const QString word = text.section(u' ', 0, 0);
    const qsizetype day = QStringList{"yesterday", "today", "tomorrow"}.indexOf(word.toLower());
    return day < 0 ? text
                   : QDate::currentDate().addDays(day - 1).toString(Qt::ISODate) + text.mid(word.size());
}

Result<Moment> dateAsMoment(const QString& text, DayEdge edge)
{
    const QString dated = withDayNameAsDate(text);
    std::optional<WrittenTime> written = isoTimeIn(dated);
    if (!written) {
        written = parseWrittenTime(dated.toUtf8());
    }
    if (!written) {
        return malformedMoment(text);
    }
    return dateIn(*written, text)
        .and_then([&](QDate date) { return instantOn(date, *written, edge, text); })
        .map([](Instant instant) { return Moment(instant); });
}

Result<Moment> momentIn(const QString& typed, DayEdge edge)
{
    static const QRegularExpression relative(R"(\A(?|now ?([+-])(.*)|(in) (.*)|()(.*) ago)\z)",
                                             QRegularExpression::CaseInsensitiveOption);
    return withoutGroupingCommas(typed.simplified()).and_then([&](const QString& text) -> Result<Moment> {
        if (const std::optional<double> number = parseScore(text.toUtf8())) {
            return RawScore{*number};
        }
        if (text.compare("now", Qt::CaseInsensitive) == 0) {
            return FromNow{};
        }
        const QRegularExpressionMatch offset = relative.match(text);
        if (!offset.hasMatch()) {
            return dateAsMoment(text, edge);
        }
        const bool isPast = offset.captured(1).isEmpty() || offset.captured(1) == "-";
        return parseDuration(offset.captured(2)).map([&](Duration length) {
            return Moment(FromNow{isPast ? -length : length});
        });
    });
}

} // namespace

Result<Span> parseSpan(const QString& text)
{
    return withoutGroupingCommas(text.simplified()).and_then([](const QString& length) -> Result<Span> {
        if (length.startsWith(u'-')) {
            return fail(ErrorKind::BadInput, tr("The duration %1 is negative.").arg(quoted(length)),
                        tr("Give zero or more, such as 10s."));
        }
        if (const std::optional<double> number = parseScore(length.toUtf8());
            number && std::isfinite(*number)) {
            return RawScore{*number};
        }
        const Result<double> micros = microsIn(length);
        if (!micros) {
            return fail(micros.error());
        }
        if (*micros > maxSpanMicros) {
            return fail(ErrorKind::BadInput, tr("The duration %1 is too long.").arg(quoted(length)),
                        tr("The limit is 100 years."));
        }
        return Duration(std::llround(*micros));
    });
}

Result<Duration> parseDuration(const QString& text)
{
    return parseSpan(text).and_then([&](const Span& span) -> Result<Duration> {
        if (const auto* duration = std::get_if<Duration>(&span)) {
            return *duration;
        }
        return fail(ErrorKind::BadInput, tr("The duration %1 has no unit.").arg(quoted(text)),
                    tr("Write 500ms, 10s or 1h30m."));
    });
}

Result<Moment> parseMoment(const QString& text)
{
    return momentIn(text, DayEdge::Start);
}

Result<Moment> parseRangeEnd(const QString& text)
{
    return momentIn(text, DayEdge::End);
}

std::optional<Instant> parseIsoInstant(const QString& text)
{
    const std::optional<WrittenTime> written = isoTimeIn(text.trimmed());
    return written ? valueOf(instantOn(written->dayFirst, *written, DayEdge::Start, text)) : std::nullopt;
}

} // namespace scoreline::inline base
