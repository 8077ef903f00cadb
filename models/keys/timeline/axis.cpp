#include "models/keys/timeline/axis.h"

#include "models/base/values/time_text.h"

#include <QTimeZone>

#include <array>
#include <cmath>

namespace scoreline::inline keys {
namespace {

constexpr double oneDay = 86400;
constexpr double month = 30.44 * oneDay;
constexpr std::array<double, 20> clockSteps = {1,     2,     5,     10,     15,         30,        60,
                                               120,   300,   600,   900,    1800,       3600,      7200,
                                               10800, 21600, 43200, oneDay, 2 * oneDay, 7 * oneDay};

double decimalStep(double least)
{
    const double power = std::pow(10, std::floor(std::log10(least)));
    for (const double factor : {1, 2, 5}) {
        if (power * factor >= least) {
            return power * factor;
        }
    }
    return power * 10;
}

template <typename Label>
QList<Tick> ticksEvery(double step, ScoreRange range, double origin, Label label)
{
    QList<Tick> ticks;
    const double first = std::ceil((range.from - origin) / step);
    const double count = std::min(std::floor((range.to - origin) / step) - first + 1, 1000.0);
    for (int index = 0; index < count; ++index) {
        const double offset = (first + index) * step;
        ticks.append({origin + offset, label(offset)});
    }
    return ticks;
}

QString clockLabel(Instant instant, double stepSeconds)
{
    const QDateTime time = toDateTime(instant);
    if (stepSeconds < 0.001) {
        const auto micros = instant - std::chrono::floor<std::chrono::seconds>(instant);
        return time.toString(":ss.") + QString::number(micros.count()).rightJustified(6, u'0');
    }
    if (stepSeconds < 60) {
        return time.toString(stepSeconds < 1 ? "HH:mm:ss.zzz" : "HH:mm:ss");
    }
    return time.toString(time.time() == QTime(0, 0) ? "MMM d" : "HH:mm");
}

QList<Tick> calendarTicks(QDate from, QDate to, double leastMonths, ScoreCodec codec)
{
    int months = 12 * static_cast<int>(std::max(decimalStep(leastMonths / 12), 1.0));
    for (const int shorter : {6, 3, 2, 1}) {
        months = shorter >= leastMonths ? shorter : months;
    }
    QList<Tick> ticks;
    const int first = from.year() * 12 + from.month();
    for (int index = (first + months - 1) / months * months; index < to.year() * 12 + to.month();
         index += months) {
        const QDate date(index / 12, index % 12 + 1, 1);
        ticks.append({codec.scoreOf(toInstant(displayZone() == Zone::Utc ? date.startOfDay(QTimeZone::utc())
                                                                         : date.startOfDay())),
                      date.toString(months < 12 ? "MMM yyyy" : "yyyy")});
    }
    return ticks;
}

/// Hours and days are taken from the calendar, because a day on which the clocks change is not 24 hours long.
QList<Tick> hourAndDayTicks(ScoreRange range, int stepHours, ScoreCodec codec)
{
    QList<Tick> ticks;
    const QDate last = toDateTime(*codec.instantOf(range.to)).date();
    for (QDate date = toDateTime(*codec.instantOf(range.from)).date(); date <= last; date = date.addDays(1)) {
        for (int hour = 0; hour < 24 && date.toJulianDay() % std::max(stepHours / 24, 1) == 0;
             hour += stepHours) {
            const QDateTime time = atClockTime(date, QTime(hour, 0));
            const double score = codec.scoreOf(toInstant(time));
            if (time.isValid() && time.time().hour() == hour && range.contains(score)) {
                ticks.append({score, clockLabel(toInstant(time), stepHours * 3600)});
            }
        }
    }
    return ticks;
}

QString numberLabel(double number)
{
    return QString::number(number + 0.0, 'g', 15);
}

} // namespace

double roundStep(double least, ScoreCodec codec)
{
    const double seconds = codec.isTime() ? least / codec.unitsPerSecond() : 0;
    if (seconds <= 1) {
        return codec.isTime() ? decimalStep(seconds) * codec.unitsPerSecond() : decimalStep(least);
    }
    const auto* step = std::lower_bound(clockSteps.begin(), clockSteps.end(), seconds);
    return (step != clockSteps.end() ? *step : decimalStep(seconds / oneDay) * oneDay) *
           codec.unitsPerSecond();
}

QList<Tick> axisTicks(ScoreRange range, ScoreCodec codec, int maximum)
{
    const double least = range.width() / std::max(maximum, 1);
    const std::optional<Instant> from = codec.instantOf(range.from);
    const std::optional<Instant> to = codec.instantOf(range.to);
    if (!from || !to) {
        const bool isLong = std::max(std::abs(range.from), std::abs(range.to)) >= 1e9;
        return ticksEvery(decimalStep(isLong ? least * 1.5 : least), range, 0, numberLabel);
    }
    if (!codec.isTime()) {
        QList<Tick> ticks = axisTicks({-range.to, -range.from}, ScoreCodec(Unit::Seconds), maximum);
        for (Tick& tick : ticks) {
            tick.score = -tick.score;
        }
        return ticks;
    }
    const double leastSeconds = least / codec.unitsPerSecond();
    if (leastSeconds > 10 * oneDay) {
        return calendarTicks(toDateTime(*from).date(), toDateTime(*to).date(), leastSeconds / month, codec);
    }
    const double step = roundStep(least, codec);
    const double stepSeconds = step / codec.unitsPerSecond();
    if (stepSeconds > 3600) {
        return hourAndDayTicks(range, static_cast<int>(stepSeconds / 3600), codec);
    }
    const double origin = -toDateTime(*from).offsetFromUtc() * codec.unitsPerSecond();
    return ticksEvery(step, range, origin, [&](double offset) {
        return clockLabel(codec.instantOf(origin + offset).value_or(*from), stepSeconds);
    });
}

QList<Tick> relativeTicks(ScoreRange range, double origin, ScoreCodec codec, int maximum)
{
    return ticksEvery(
        roundStep(range.width() / std::max(maximum, 1), codec), range, origin, [&](double offset) {
            return offset == 0
                       ? QString()
                       : (offset < 0 ? QStringLiteral("−") : QStringLiteral("+")) + codec.lengthText(offset);
        });
}

} // namespace scoreline::inline keys
