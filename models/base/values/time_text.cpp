#include "models/base/values/time_text.h"

#include "models/base/error.h"
#include "models/base/values/number_text.h"
#include "models/base/values/score.h"

#include <QTimeZone>

namespace scoreline::inline base {

namespace {

template <typename Large, typename Small>
QString twoPartText(Duration duration, const QString& large, const QString& small)
{
    const Small rounded = std::chrono::round<Small>(duration);
    const Large whole = std::chrono::floor<Large>(rounded);
    const qint64 rest = (rounded - whole).count();
    const QString head = large.arg(countText(whole.count()));
    return rest == 0 || whole.count() >= 10 ? head : head + u' ' + small.arg(rest);
}

Zone& currentZone()
{
    static Zone zone = Zone::Utc;
    return zone;
}

QDateTime toUtcDateTime(Instant instant)
{
    const auto sinceEpoch = std::chrono::floor<std::chrono::milliseconds>(instant.time_since_epoch());
    return QDateTime::fromMSecsSinceEpoch(sinceEpoch.count(), QTimeZone::utc());
}

} // namespace

void setDisplayZone(Zone zone)
{
    currentZone() = zone;
}

Zone displayZone()
{
    return currentZone();
}

QDateTime toDateTime(Instant instant)
{
    return displayZone() == Zone::Utc ? toUtcDateTime(instant) : toUtcDateTime(instant).toLocalTime();
}

QDateTime atClockTime(QDate date, QTime time)
{
    return displayZone() == Zone::Utc ? QDateTime(date, time, QTimeZone::utc()) : QDateTime(date, time);
}

Instant toInstant(const QDateTime& dateTime)
{
    return Instant(std::chrono::milliseconds(dateTime.toMSecsSinceEpoch()));
}

QString isoText(Instant instant)
{
    return toUtcDateTime(instant).toString("yyyy-MM-dd'T'HH:mm:ss.zzz'Z'");
}

QString zoneText(Instant instant)
{
    return displayZone() == Zone::Utc ? QStringLiteral("UTC") : toDateTime(instant).timeZoneAbbreviation();
}

QString withZone(const QString& heading)
{
    return (displayZone() == Zone::Utc ? tr("%1 (UTC)") : tr("%1 (local)")).arg(heading);
}

QString zonedTimeText(Instant instant)
{
    return timeOfDayText(instant) + u' ' + zoneText(instant);
}

QString dateTimeText(Instant instant)
{
    return toDateTime(instant).toString("yyyy-MM-dd HH:mm:ss.zzz");
}

QString timeOfDayText(Instant instant)
{
    return toDateTime(instant).toString("HH:mm:ss");
}

QString durationText(Duration duration)
{
    using namespace std::chrono;
    duration = abs(duration);
    if (duration > 0us && duration < 1ms) {
        return tr("%1 µs").arg(duration.count());
    }
    if (duration > 0us && duration < 999500us) {
        return tr("%1 ms").arg(round<milliseconds>(duration).count());
    }
    if (duration < 10s) {
        return tr("%1 s").arg(QString::number(secondsOf(duration), 'g', 2));
    }
    if (duration < 120s) {
        return tr("%1 s").arg(round<seconds>(duration).count());
    }
    if (duration < 1h) {
        return twoPartText<minutes, seconds>(duration, tr("%1 min"), tr("%1 s"));
    }
    if (duration < 48h) {
        return twoPartText<hours, minutes>(duration, tr("%1 h"), tr("%1 min"));
    }
    return twoPartText<days, hours>(duration, tr("%1 d"), tr("%1 h"));
}

QString spanText(const Span& span)
{
    if (const auto* raw = std::get_if<RawScore>(&span)) {
        return QString::fromLatin1(scoreText(raw->value));
    }
    const Duration length = std::get<Duration>(span);
    const std::initializer_list<std::pair<Duration, const char*>> units = {
        {24h, "d"}, {1h, "h"}, {1min, "m"}, {1s, "s"}, {1ms, "ms"}};
    for (const auto& [unit, suffix] : units) {
        const bool readsBetterInSeconds = unit > 1s && length < 2min;
        if (length % unit == 0us && !readsBetterInSeconds) {
            return QString::number(length / unit) + suffix;
        }
    }
    return QString::number(length.count()) + "us";
}

} // namespace scoreline::inline base
