#include "models/keys/import_export/file_row.h"

#include "models/base/values/bytes.h"
#include "models/base/values/number_text.h"
#include "models/keys/import_export/member_lines.h"

#include <algorithm>

namespace scoreline::inline keys {
namespace {

bool textMatchesName(const QByteArray& text, const QByteArray& name)
{
    if (text.isEmpty() || text == name) {
        return true;
    }
    // A spreadsheet may have removed the protective apostrophe, and JSON cannot hold invalid UTF-8.
    const QByteArray label = memberLabel(name);
    const QChar byteOrderMark(QChar::ByteOrderMark);
    return text == label || '\'' + text == label || text == label.trimmed() ||
           QString::fromUtf8(QByteArrayView(text)).remove(byteOrderMark) ==
               QString::fromUtf8(QByteArrayView(name)).remove(byteOrderMark);
}

Result<QByteArray> nameOf(qint64 line, const RowCells& cells)
{
    if (cells.memberHex.isEmpty()) {
        if (!cells.member) {
            return lineError(line, tr("The member is missing."),
                             tr("Fill it in or remove the row. Write \"\" for an empty member."));
        }
        return *cells.member;
    }
    const QByteArray hex = cells.memberHex.toLower();
    const QByteArray digits = hex.startsWith("0x") ? hex.mid(2) : hex;
    QByteArray name = QByteArray::fromHex(digits);
    if (name.toHex() != digits) {
        return lineError(line, tr("The member_hex %1 is not hexadecimal.").arg(quotedCell(cells.memberHex)),
                         tr("Write two digits for each byte, or leave it empty."));
    }
    if (cells.member && !textMatchesName(*cells.member, name)) {
        return lineError(
            line,
            tr("The member is %1, but member_hex says %2.").arg(quotedCell(*cells.member), quotedCell(name)),
            tr("Clear the one that is wrong."));
    }
    return name;
}

} // namespace

QByteArray columnName(const QByteArray& heading)
{
    QString name = QString::fromUtf8(heading.left(100)).toLower();
    name.removeIf([](QChar character) { return !character.isLetterOrNumber(); });
    return name.toUtf8();
}

Result<FileRow> rowOf(qint64 line, const RowCells& cells)
{
    return nameOf(line, cells).and_then([&](const QByteArray& name) -> Result<FileRow> {
        if (!cells.score.isEmpty()) {
            return FileRow{.line = line, .name = name, .value = cells.score, .time = cells.time};
        }
        if (!cells.time.isEmpty()) {
            return FileRow{line, name, cells.time, FileRow::Kind::Time};
        }
        return lineError(line, tr("%1 has no score and no time.").arg(quotedCell(name)),
                         tr("Fill one in, or remove the row."));
    });
}

bool isTotalRowName(const QByteArray& name)
{
    constexpr qsizetype maxNameLength = 16;
    static const QList<QByteArray> names{"total", "totals", "grandtotal", "subtotal",
                                         "sum",   "summe",  "gesamt"};
    const bool couldBe = name.size() <= maxNameLength &&
                         std::ranges::none_of(name, [](char byte) { return byte >= '0' && byte <= '9'; });
    return couldBe && names.contains(columnName(name));
}

Failure readingStopped()
{
    return fail(ErrorKind::Stopped, tr("Reading the file was stopped."), tr("Nothing was written."));
}

Failure rowTooLongError(qint64 line)
{
    return lineError(line, tr("The row is longer than %1.").arg(byteSizeText(maxRowBytes)),
                     tr("Write one member on each line."));
}

Failure lineError(qint64 line, const QString& cause, const QString& remedy)
{
    return fail(ErrorKind::BadInput, tr("Line %1: %2").arg(QString::number(line), cause), remedy);
}

Failure valueError(const FileRow& row, const QString& cause, const QString& remedy)
{
    return lineError(row.line, cause.arg(quotedCell(row.value)), remedy);
}

QString quotedCell(const QByteArray& cell)
{
    return u'"' + previewText(cell, 60) + u'"';
}

} // namespace scoreline::inline keys
