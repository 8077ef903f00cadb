#include "models/base/values/written_time.h"

#include "models/base/values/time_text.h"

#include <QHash>
#include <QLocale>
#include <QRegularExpression>

namespace scoreline::inline base {
namespace {

using std::chrono::minutes;

/// Two-digit years below this are in the 2000s, as in POSIX.
constexpr int centuryPivot = 69;

std::optional<minutes> offsetOf(const QString& zone)
{
    // Ambiguous names, such as CST, IST and BST, are left out.
    static const QHash<QString, int> hours = {{"z", 0},    {"utc", 0},  {"gmt", 0},  {"cet", 1},  {"cest", 2},
                                              {"eet", 2},  {"eest", 3}, {"jst", 9},  {"est", -5}, {"edt", -4},
                                              {"mst", -7}, {"mdt", -6}, {"pst", -8}, {"pdt", -7}};
    static const QRegularExpression numeric(
        R"(^(?:utc|gmt)? ?([+-])(0?\d|1[0-4])(?::?([0-5]\d))?(?: utc| \(.*\))?$)");
    if (hours.contains(zone)) {
        return minutes(hours.value(zone) * 60);
    }
    const QRegularExpressionMatch match = numeric.match(zone);
    if (!match.hasMatch()) {
        return std::nullopt;
    }
    const minutes size(match.captured(2).toInt() * 60 + match.captured(3).toInt());
    return match.captured(1) == "-" ? -size : size;
}

/// Reads the time of day and the zone, and returns the text of the date.
std::optional<QString> takeClock(const QString& text, WrittenTime& written)
{
    static const QRegularExpression clock(
        R"(^(.{6,}?)(?:,? at |,? |(?<=\d)t)(\d\d?)(?=:| ?[ap]\.?m)(?::(\d\d)(?::(\d\d)(?:[.,](\d{1,9}))?)?)?)"
        R"((?: ?([ap])\.?m\.?)? ?(.*?)( ?(?<= )\d{4})?$)");
    const QRegularExpressionMatch match = clock.match(text);
    if (!match.hasMatch()) {
        return text;
    }
    int hour = match.captured(2).toInt();
    if (match.hasCaptured(6)) {
        if (hour < 1 || hour > 12) {
            return std::nullopt;
        }
        hour = hour % 12 + (match.captured(6) == "p" ? 12 : 0);
    }
    written.hasTimeOfDay = true;
    written.time = QTime(hour, match.captured(3).toInt(), match.captured(4).toInt());
    written.fraction = Duration(match.captured(5).leftJustified(6, u'0', true).toInt());
    written.offset = offsetOf(match.captured(7));
    if (!written.time.isValid() || (match.capturedLength(7) > 0 && !written.offset)) {
        return std::nullopt;
    }
    // date(1) puts the year last.
    return match.captured(1) + u' ' + match.captured(8);
}

/// 0 if the word is not an English month name, full or abbreviated.
int monthOf(const QString& word)
{
    for (int month = 1; month <= 12 && word.size() >= 3; ++month) {
        if (QLocale::c().monthName(month).startsWith(word, Qt::CaseInsensitive)) {
            return month;
        }
    }
    return 0;
}

QDate dateOf(const QString& year, int month, const QString& day)
{
    if (year.size() != 2 && year.size() != 4) {
        return {};
    }
    const int century = year.toInt() < centuryPivot ? 2000 : 1900;
    return {year.toInt() + (year.size() == 2 ? century : 0), month, day.toInt()};
}

void readDate(QString text, WrittenTime& written)
{
    static const QRegularExpression filler(
        R"(^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*|(?<=\d)(?:st|nd|rd|th)\b(?: of)?)");
    static const QRegularExpression gap("[ ,./年月日-]+");
    const QStringList parts = text.remove(filler).split(gap, Qt::SkipEmptyParts);
    if (parts.size() != 3) {
        return;
    }
    const int leadingMonth = monthOf(parts[0]);
    const int middleMonth = monthOf(parts[1]);
    const bool yearLeads = leadingMonth == 0 && parts[0].size() == 4;
    written.hasShortYear = !yearLeads && parts[2].size() == 2;
    if (yearLeads) {
        written.dayFirst = dateOf(parts[0], middleMonth > 0 ? middleMonth : parts[1].toInt(), parts[2]);
    } else if (leadingMonth > 0) {
        written.dayFirst = dateOf(parts[2], leadingMonth, parts[1]);
    } else if (middleMonth > 0) {
        written.dayFirst = dateOf(parts[2], middleMonth, parts[0]);
    } else {
        written.dayFirst = dateOf(parts[2], parts[1].toInt(), parts[0]);
        written.monthFirst = dateOf(parts[2], parts[0].toInt(), parts[1]);
        written.isDotted = text.contains(u'.');
        return;
    }
    written.monthFirst = written.dayFirst;
}

} // namespace

Result<Instant> WrittenTime::instantOn(QDate date, const QString& shown) const
{
    if (offset) {
        return toInstant(QDateTime(date, time, Qt::UTC)) - *offset + fraction;
    }
    const QDateTime local(date, time);
    const QString remedy = tr("Add a zone, such as Z or +01:00.");
    if (!local.isValid() || local.time() != time) {
        return fail(ErrorKind::BadInput,
                    tr("%1 does not exist in local time, because a clock change skips it.").arg(shown),
                    remedy);
    }
    if (local.addSecs(3600).time() == time || local.addSecs(-3600).time() == time) {
        return fail(ErrorKind::BadInput,
                    tr("%1 occurs twice in local time, because a clock change repeats it.").arg(shown),
                    remedy);
    }
    return toInstant(local) + fraction;
}

std::optional<WrittenTime> parseWrittenTime(const QByteArray& cell)
{
    constexpr qsizetype maxLength = 100;
    static const QRegularExpression compactDate(R"(^((?:19|20)\d\d)(\d\d)(\d\d)(?=$|[t ]))");
    static const QRegularExpression compactClock(R"((?<=\d)t(\d\d)(\d\d)(\d\d))");
    if (cell.size() > maxLength) {
        return std::nullopt;
    }
    QString text = QString::fromUtf8(cell).simplified().toLower().replace(u'−', u'-').replace(u'–', u'-');
    text.remove(u'\'').replace(compactDate, R"(\1-\2-\3)").replace(compactClock, R"(t\1:\2:\3)");
    WrittenTime written;
    if (const std::optional<QString> date = takeClock(text, written)) {
        readDate(*date, written);
    }
    const bool hasYear = written.dayFirst.year() > 0 || written.monthFirst.year() > 0;
    return hasYear ? std::optional(written) : std::nullopt;
}

} // namespace scoreline::inline base
