#include "models/keys/import_export/time_column.h"

#include "models/base/values/score.h"

namespace scoreline::inline keys {

void TimeColumn::note(const FileRow& row)
{
    const std::optional<WrittenTime> written =
        row.kind == FileRow::Kind::Time ? parseWrittenTime(row.value) : std::nullopt;
    if (written) {
        m_showsDayFirst |= !written->monthFirst.isValid();
        m_showsMonthFirst |= !written->dayFirst.isValid();
        m_needsOrder |= written->dayFirst != written->monthFirst;
        m_hasLocalTime |= !written->offset;
        m_hasShortYear |= written->hasShortYear;
    }
}

Result<QDate> TimeColumn::dateOf(const FileRow& row, const WrittenTime& written) const
{
    if (!written.dayFirst.isValid()) {
        return written.monthFirst;
    }
    if (!written.monthFirst.isValid() || written.dayFirst == written.monthFirst) {
        return written.dayFirst;
    }
    if (m_showsDayFirst != m_showsMonthFirst) {
        return m_showsDayFirst ? written.dayFirst : written.monthFirst;
    }
    if (written.isDotted && !m_showsMonthFirst) {
        return written.dayFirst;
    }
    return valueError(
        row,
        tr("The date %1 is ambiguous: the other rows do not show whether the day or the month comes first."),
        tr("Write it as %1 or %2.")
            .arg(written.dayFirst.toString(Qt::ISODate), written.monthFirst.toString(Qt::ISODate)));
}

Result<double> TimeColumn::read(const FileRow& row) const
{
    if (!m_codec.hasDates()) {
        return valueError(row, tr("%1 is given as a time, but this key's scores are plain numbers."),
                          tr("Give a score, or set the key's unit."));
    }
    const std::optional<WrittenTime> written = parseWrittenTime(row.value);
    if (!written && parseScore(row.value)) {
        return valueError(row,
                          tr("The time %1 is only a number, which could mean days, seconds or milliseconds."),
                          tr("Write a date, or name the column score if it is in the key's unit."));
    }
    if (!written) {
        return valueError(
            row, tr("The time %1 is not a date, or has a zone that is unknown."),
            tr("Write it as 2027-03-04 09:00:00, with a zone such as Z or +01:00 if it is not local."));
    }
    return dateOf(row, *written)
        .and_then([&](QDate date) {
            return written->instantOn(date, quotedCell(row.value)).map_error([&](const Error& error) {
                return lineError(row.line, error.cause, error.remedy).value();
            });
        })
        .map([&](Instant instant) { return m_codec.scoreOf(instant); });
}

QStringList TimeColumn::notes() const
{
    QStringList notes;
    if (m_needsOrder && !(m_showsDayFirst && m_showsMonthFirst)) {
        notes.append(m_showsMonthFirst ? tr("Dates were read with the month first.")
                                       : tr("Dates were read with the day first."));
    }
    if (m_hasShortYear) {
        notes.append(tr("Two-digit years were read as 1969 to 2068."));
    }
    if (m_hasLocalTime) {
        notes.append(tr("Times without a zone were read as local time."));
    }
    return notes;
}

} // namespace scoreline::inline keys
