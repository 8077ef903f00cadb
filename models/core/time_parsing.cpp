#include "models/core/time_parsing.h"

#include "models/core/bytes.h"
#include "models/core/score.h"
#include "models/core/time_text.h"

#include <QHash>
#include <QRegularExpression>
#include <QTimeZone>

#include <cmath>

namespace scoreline {
namespace {

constexpr double longestSpanMicros = 100 * 365.25 * 86400e6;

QString quoted(const QString& text)
{
    return u'"' + previewText(text.toUtf8(), 60) + u'"';
}

std::optional<double> microsIn(const QString& text)
{
    static const QRegularExpression part(R"(\G\s*([0-9]+(?:\.[0-9]+)?)\s*(us|µs|ms|min|s|m|h|d|w))");
    static const QHash<QString, double> microsPer = {{"us", 1},     {"µs", 1},      {"ms", 1e3},
                                                     {"s", 1e6},    {"m", 60e6},    {"min", 60e6},
                                                     {"h", 3600e6}, {"d", 86400e6}, {"w", 7 * 86400e6}};
    double micros = 0;
    qsizetype end = 0;
    for (QRegularExpressionMatchIterator parts = part.globalMatch(text); parts.hasNext();) {
        const QRegularExpressionMatch match = parts.next();
        micros += match.captured(1).toDouble() * microsPer.value(match.captured(2));
        end = match.capturedEnd();
    }
    return end > 0 && end == text.size() ? std::optional(micros) : std::nullopt;
}

Failure malformedMoment(const QString& text)
{
    return fail(ErrorKind::BadInput, tr("%1 is not a time.").arg(quoted(text)),
                tr("Write 2026-12-20T09:00:00Z, now, now-5m, or a bare score."));
}

Result<Moment> parseInstant(const QString& text)
{
    static const QRegularExpression iso(
        R"(^(\d{4})-(\d\d)-(\d\d)(?:[T ](\d\d):(\d\d)(?::(\d\d)(?:[.,](\d{1,9}))?)?)?)"
        R"( ?(?:(Z|UTC)|([+-])([01]\d)(?::?([0-5]\d))?)?$)",
        QRegularExpression::CaseInsensitiveOption);
    const QRegularExpressionMatch match = iso.match(text);
    const auto field = [&](int index) { return match.captured(index).toInt(); };
    const QDate date(field(1), field(2), field(3));
    const QTime time(field(4), field(5), field(6));
    if (!match.hasMatch() || !date.isValid() || !time.isValid()) {
        return malformedMoment(text);
    }
    const Duration fraction(match.captured(7).leftJustified(6, u'0', true).toInt());
    if (match.hasCaptured(8) || match.hasCaptured(9)) {
        const std::chrono::minutes offset((field(10) * 60 + field(11)) * (match.captured(9) == "-" ? -1 : 1));
        return Instant(toInstant(QDateTime(date, time, QTimeZone::utc())) - offset + fraction);
    }
    const QDateTime local(date, time);
    if (!local.isValid() || local.time() != time) {
        return fail(ErrorKind::BadInput,
                    tr("%1 does not exist in local time, because the clocks skip it.").arg(quoted(text)),
                    tr("Add a zone, such as Z or +01:00."));
    }
    if (local.addSecs(3600).time() == time || local.addSecs(-3600).time() == time) {
        return fail(ErrorKind::BadInput,
                    tr("%1 comes twice in local time, because the clocks go back.").arg(quoted(text)),
                    tr("Add a zone, such as Z or +01:00."));
    }
    return toInstant(local) + fraction;
}

} // namespace

Result<Span> parseSpan(const QString& text)
{
    const QString trimmed = text.trimmed();
    if (trimmed.startsWith(u'-')) {
        return fail(ErrorKind::BadInput, tr("The duration %1 is negative.").arg(quoted(trimmed)),
                    tr("Give zero or more, such as 10s."));
    }
    if (const std::optional<double> number = parseScore(trimmed.toUtf8()); number && std::isfinite(*number)) {
        return RawScore{*number};
    }
    const std::optional<double> micros = microsIn(trimmed);
    if (!micros) {
        return fail(ErrorKind::BadInput, tr("%1 is not a duration.").arg(quoted(trimmed)),
                    tr("Write 500ms, 10s or 1h30m."));
    }
    if (*micros > longestSpanMicros) {
        return fail(ErrorKind::BadInput, tr("The duration %1 is too long.").arg(quoted(trimmed)),
                    tr("The limit is 100 years."));
    }
    return Duration(std::llround(*micros));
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
    const QString trimmed = text.trimmed();
    if (const std::optional<double> number = parseScore(trimmed.toUtf8())) {
        return RawScore{*number};
    }
    if (!trimmed.startsWith("now", Qt::CaseInsensitive)) {
        return parseInstant(trimmed);
    }
    const QString offset = trimmed.mid(3).trimmed();
    if (offset.isEmpty()) {
        return FromNow{};
    }
    if (!offset.startsWith(u'+') && !offset.startsWith(u'-')) {
        return malformedMoment(trimmed);
    }
    return parseDuration(offset.mid(1)).map([&](Duration length) {
        return Moment(FromNow{offset.startsWith(u'-') ? -length : length});
    });
}

} // namespace scoreline
