#include "models/transfer/csv_rows.h"

#include "models/transfer/file_text.h"

#include <algorithm>

namespace scoreline {
namespace {

constexpr qint64 lastHeaderLine = 100;
constexpr qsizetype longestHeader = 64LL * 1024;

struct Cell {
    QByteArray text;
    bool wasQuoted = false;
    bool wasPadded = false;
};

class RecordReader {
public:
    RecordReader(QByteArrayView text, char separator, qint64 line)
        : m_text(text), m_separator(separator), m_line(line)
    {
    }

    [[nodiscard]] bool atEnd() const { return m_at >= m_text.size(); }
    [[nodiscard]] qint64 line() const { return m_line; }

    Result<QList<Cell>> next()
    {
        QList<Cell> cells;
        for (;; ++m_at) {
            const qsizetype start = m_at;
            skipPadding();
            const Result<Cell> cell = sees('"') ? quotedText() : bareText(start);
            if (!cell) {
                return fail(cell.error());
            }
            cells.append(*cell);
            if (!sees(m_separator)) {
                break;
            }
        }
        takeLine(m_text, m_at);
        ++m_line;
        return cells;
    }

private:
    [[nodiscard]] bool sees(char byte) const { return !atEnd() && m_text[m_at] == byte; }
    [[nodiscard]] bool atCellEnd() const { return atEnd() || sees(m_separator) || sees('\n') || sees('\r'); }

    void skipPadding()
    {
        while (!atCellEnd() && (sees(' ') || sees('\t'))) {
            ++m_at;
        }
    }

    Result<Cell> bareText(qsizetype start)
    {
        while (!atCellEnd()) {
            ++m_at;
        }
        const QByteArrayView whole = m_text.sliced(start, m_at - start);
        const QByteArray text = QString::fromUtf8(whole).trimmed().toUtf8();
        return Cell{.text = text, .wasPadded = text.size() != whole.size()};
    }

    Result<Cell> quotedText()
    {
        const qint64 firstLine = m_line;
        Cell cell{.wasQuoted = true};
        for (++m_at; !atEnd();) {
            const char byte = m_text[m_at++];
            if (byte == '"' && !sees('"')) {
                skipPadding();
                if (atCellEnd()) {
                    return cell;
                }
                break;
            }
            m_at += byte == '"' ? 1 : 0;
            m_line += byte == '\n' || (byte == '\r' && !sees('\n')) ? 1 : 0;
            cell.text += byte;
        }
        return refuseLine(firstLine,
                          tr("The quote before %1 is not closed at the end of its cell.")
                              .arg(quotedCell(cell.text.left(30))),
                          tr("Close it, and double each quote inside the cell."));
    }

    QByteArrayView m_text;
    char m_separator;
    qint64 m_line;
    qsizetype m_at = 0;
};

struct Header {
    QList<QByteArray> names;
    char separator = ',';
    qsizetype start = 0;
    qint64 line = 0;
};

QList<QByteArray> headingsIn(QByteArrayView text, char separator)
{
    QList<QByteArray> names;
    const QByteArrayView start = text.first(std::min(text.size(), longestHeader));
    for (const Cell& cell : RecordReader(start, separator, 0).next().value_or(QList<Cell>())) {
        names.append(columnName(cell.text));
    }
    return names;
}

/// Goes by lines and not by records, so that a stray quote in a title does no harm.
Result<Header> findHeader(QByteArrayView text)
{
    QByteArray separators = ",;\t|";
    qsizetype at = 0;
    for (qint64 line = 1; line <= lastHeaderLine && at < text.size(); ++line) {
        for (const char separator : std::as_const(separators)) {
            const QList<QByteArray> names = headingsIn(text.sliced(at), separator);
            if ((names.contains("member") || names.contains("memberhex")) &&
                (names.contains("score") || names.contains("time"))) {
                return Header{names, separator, at, line};
            }
        }
        const QByteArrayView passed = takeLine(text, at);
        if (passed.size() == 5 && passed.toByteArray().toLower().startsWith("sep=")) {
            separators.prepend(passed.back());
        }
    }
    at = 0;
    return refuseLine(
        1,
        tr("No header was found in the file, which starts with %1.")
            .arg(quotedCell(takeLine(text, at).toByteArray())),
        tr("Name the columns member, and score or time; or give one JSON object on each line."));
}

Result<FileRow> rowFrom(qint64 line, const QList<Cell>& cells, const Header& header)
{
    for (qsizetype index = header.names.size(); index < cells.size(); ++index) {
        if (!cells[index].text.isEmpty()) {
            return refuseLine(
                line, tr("%1 stands beyond the header's last column.").arg(quotedCell(cells[index].text)),
                tr("Put quotes around a value that holds the separator."));
        }
    }
    const auto cell = [&](const char* name) { return cells.value(header.names.indexOf(name)); };
    const Cell member = cell("member");
    Result<FileRow> row = rowOf(
        line, {member.wasQuoted || !member.text.isEmpty() ? std::optional(member.text) : std::nullopt,
               cell("memberhex").text.trimmed(), cell("score").text.trimmed(), cell("time").text.trimmed()});
    if (row) {
        row->mayBeTotal = namesATotal(row->name) && cell("memberhex").text.isEmpty();
    }
    return row;
}

Result<FileRows> rowsBelow(const Header& header, QByteArrayView text, const std::stop_token& stop)
{
    FileRows file{.pointIsDecimal = header.separator == ',',
                  .mayBeExported = header.names.contains("memberhex")};
    RecordReader reader(text.sliced(header.start), header.separator, header.line);
    const qsizetype memberColumn = header.names.indexOf("member");
    bool trimmed = false;
    while (!reader.atEnd()) {
        if (stop.stop_requested()) {
            return readingStopped();
        }
        const qint64 line = reader.line();
        const Result<QList<Cell>> cells = reader.next();
        if (!cells) {
            return fail(cells.error());
        }
        if (line == header.line ||
            std::ranges::all_of(*cells, [](const Cell& cell) { return cell.text.isEmpty(); })) {
            continue;
        }
        const Result<FileRow> row = rowFrom(line, *cells, header);
        if (!row) {
            return fail(row.error());
        }
        file.rows.append(*row);
        trimmed = trimmed || cells->value(memberColumn).wasPadded;
    }
    if (trimmed) {
        file.notes.append(tr("Spaces around members were dropped. Quotes around a member keep them."));
    }
    return file;
}

} // namespace

Result<FileRows> readCsvRows(const QByteArray& text, const std::stop_token& stop)
{
    return findHeader(text).and_then([&](const Header& header) -> Result<FileRows> {
        for (const char* name : {"member", "memberhex", "score", "time"}) {
            if (header.names.count(name) > 1) {
                return refuseLine(header.line, tr("Two columns are named %1.").arg(quotedCell(name)),
                                  tr("Rename or remove one."));
            }
        }
        return rowsBelow(header, text, stop);
    });
}

} // namespace scoreline
