#include "models/keys/import_export/csv_rows.h"

#include "models/base/values/number_text.h"

#include <algorithm>

namespace scoreline::inline keys {
namespace {

constexpr qint64 lastHeaderLine = 100;
constexpr qsizetype maxHeaderBytes = 64LL * 1024;
/// As many as a spreadsheet has columns.
constexpr qsizetype maxCells = 16'384;
/// Limits how far an unclosed quote reads. An export never has a line break in a cell.
constexpr qint64 maxMultilineCellBytes = 16LL * 1024 * 1024;

struct Cell {
    QByteArray text;
    bool wasQuoted = false;
    bool wasPadded = false;
};

class RecordReader {
public:
    RecordReader(FileText& text, char separator, qint64 line)
        : m_text(text), m_cellEnds{separator, '\r', '\n'}, m_line(line)
    {
    }

    [[nodiscard]] bool atEnd() const { return m_text.ahead().isEmpty(); }
    [[nodiscard]] qint64 line() const { return m_line; }

    Result<QList<Cell>> next()
    {
        const qint64 firstLine = m_line;
        QList<Cell> cells;
        m_room = maxRowBytes;
        for (;; m_text.skip(1)) {
            const bool isPadded = skipPadding();
            Result<Cell> cell = nextIs('"') ? quotedText() : bareText(isPadded);
            if (!cell) {
                return fail(cell.error());
            }
            if (m_room -= cell->text.size(); m_room < 0) {
                return rowTooLongError(firstLine);
            }
            if (cells.size() == maxCells) {
                return lineError(firstLine, tr("The row has more than %1 cells.").arg(countText(maxCells)),
                                 tr("Write one member on each line."));
            }
            cells.append(*std::move(cell));
            if (!nextIs(m_cellEnds.front())) {
                break;
            }
        }
        m_text.skipLineEnd();
        ++m_line;
        return cells;
    }

private:
    [[nodiscard]] bool nextIs(char byte) const { return m_text.ahead().startsWith(byte); }
    [[nodiscard]] bool atCellEnd() const
    {
        const QByteArrayView rest = m_text.ahead();
        return rest.isEmpty() || m_cellEnds.find(rest.front()) != std::string::npos;
    }

    bool skipPadding()
    {
        bool isPadded = false;
        for (; !atCellEnd() && (nextIs(' ') || nextIs('\t')); m_text.skip(1)) {
            isPadded = true;
        }
        return isPadded;
    }

    Result<Cell> bareText(bool isPadded)
    {
        QByteArray whole;
        m_text.appendUntil(m_cellEnds.c_str(), whole, m_room);
        const auto isVisible = [](char byte) { return byte > ' ' && byte <= '~'; };
        const bool staysWhole =
            whole.isEmpty() || whole.size() > m_room || (isVisible(whole.front()) && isVisible(whole.back()));
        const QByteArray text =
            staysWhole ? whole : QString::fromUtf8(QByteArrayView(whole)).trimmed().toUtf8();
        return Cell{.text = text, .wasPadded = isPadded || text.size() != whole.size()};
    }

    Result<Cell> quotedText()
    {
        const qint64 firstLine = m_line;
        Cell cell{.wasQuoted = true};
        for (m_text.skip(1); m_line == firstLine || cell.text.size() <= maxMultilineCellBytes;) {
            m_text.appendUntil("\"\r\n", cell.text, m_room);
            if (cell.text.size() > m_room) {
                return rowTooLongError(firstLine);
            }
            if (atEnd()) {
                break;
            }
            const char byte = m_text.ahead().front();
            m_text.skip(1);
            if (byte == '"' && !nextIs('"')) {
                skipPadding();
                if (atCellEnd()) {
                    return cell;
                }
                break;
            }
            m_text.skip(byte == '"' ? 1 : 0);
            m_line += byte == '\n' || (byte == '\r' && !nextIs('\n')) ? 1 : 0;
            cell.text += byte;
        }
        return lineError(firstLine,
                         tr("The quote before %1 is not closed at the end of its cell.")
                             .arg(quotedCell(cell.text.left(30))),
                         tr("Close it, and double each quote inside the cell."));
    }

    FileText& m_text;
    /// The separator comes first.
    std::string m_cellEnds;
    qint64 m_line;
    qint64 m_room = 0;
};

struct Header {
    QList<QByteArray> names;
    char separator = ',';
    qint64 line = 0;
};

QList<QByteArray> headingsIn(QByteArrayView text, char separator)
{
    QList<QByteArray> names;
    FileText start(text);
    for (const Cell& cell : RecordReader(start, separator, 0).next().value_or(QList<Cell>())) {
        names.append(columnName(cell.text));
    }
    return names;
}

/// Advances to the header's line. It reads lines, not records, so a stray quote in a title is harmless.
Result<Header> findHeader(FileText& file)
{
    QByteArray separators = ",;\t|";
    QByteArray firstLine;
    for (qint64 line = 1; line <= lastHeaderLine && !file.ahead().isEmpty(); ++line) {
        QByteArrayView text = file.ahead(maxHeaderBytes);
        text.truncate(std::min(text.size(), maxHeaderBytes));
        for (const char separator : std::as_const(separators)) {
            const QList<QByteArray> names = headingsIn(text, separator);
            if ((names.contains("member") || names.contains("memberhex")) &&
                (names.contains("score") || names.contains("time"))) {
                return Header{names, separator, line};
            }
        }
        qsizetype end = 0;
        const QByteArray passed = takeLine(text, end).toByteArray();
        firstLine = line == 1 ? passed : firstLine;
        if (passed.size() == maxHeaderBytes) {
            break;
        }
        if (passed.size() == 5 && passed.back() != 0 && passed.toLower().startsWith("sep=")) {
            separators.prepend(passed.back());
        }
        file.skip(passed.size());
        file.skipLineEnd();
    }
    return lineError(
        1, tr("No header was found in the file, which starts with %1.").arg(quotedCell(firstLine.left(60))),
        tr("Add a header with a member column and a score or time column, or write one JSON object on each "
           "line."));
}

Result<FileRow> rowFrom(qint64 line, const QList<Cell>& cells, const Header& header)
{
    for (qsizetype index = header.names.size(); index < cells.size(); ++index) {
        if (!cells[index].text.isEmpty()) {
            return lineError(line,
                             tr("%1 is beyond the header's last column.").arg(quotedCell(cells[index].text)),
                             tr("Put quotes around a value that contains the separator."));
        }
    }
    const auto cell = [&](const char* name) { return cells.value(header.names.indexOf(name)); };
    const Cell member = cell("member");
    Result<FileRow> row = rowOf(
        line, {member.wasQuoted || !member.text.isEmpty() ? std::optional(member.text) : std::nullopt,
               cell("memberhex").text.trimmed(), cell("score").text.trimmed(), cell("time").text.trimmed()});
    if (row) {
        row->mayBeTotal = isTotalRowName(row->name) && cell("memberhex").text.isEmpty();
        row->mayBeExported = header.names.contains("memberhex");
    }
    return row;
}

Result<FileTraits> rowsBelow(const Header& header, FileText& text, const RowSink& take)
{
    FileTraits file{.pointIsDecimal = header.separator == ','};
    RecordReader reader(text, header.separator, header.line);
    const qsizetype memberColumn = header.names.indexOf("member");
    bool trimmed = false;
    while (!reader.atEnd()) {
        const qint64 line = reader.line();
        const Result<QList<Cell>> cells = reader.next();
        if (!cells) {
            return fail(cells.error());
        }
        if (line == header.line ||
            std::ranges::all_of(*cells, [](const Cell& cell) { return cell.text.isEmpty(); })) {
            continue;
        }
        if (const Result<Done> taken = rowFrom(line, *cells, header).and_then(take); !taken) {
            return fail(taken.error());
        }
        trimmed = trimmed || cells->value(memberColumn).wasPadded;
    }
    if (trimmed) {
        file.notes.append(tr("Spaces around members were removed. To keep them, put the member in quotes."));
    }
    return file;
}

} // namespace

Result<FileTraits> readCsvRows(FileText& text, const RowSink& take)
{
    return findHeader(text).and_then([&](const Header& header) -> Result<FileTraits> {
        for (const char* name : {"member", "memberhex", "score", "time"}) {
            if (header.names.count(name) > 1) {
                return lineError(header.line, tr("Two columns are named %1.").arg(quotedCell(name)),
                                 tr("Rename or remove one."));
            }
        }
        return rowsBelow(header, text, take);
    });
}

} // namespace scoreline::inline keys
