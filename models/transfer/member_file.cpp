#include "models/transfer/member_file.h"

#include "models/core/number_text.h"
#include "models/core/score.h"
#include "models/transfer/csv_rows.h"
#include "models/transfer/file_text.h"
#include "models/transfer/json_rows.h"
#include "models/transfer/score_column.h"
#include "models/transfer/time_column.h"

#include <QHash>

namespace scoreline {
namespace {

Result<FileRows> rowsOf(const QByteArray& text)
{
    // JSON Lines has no header, so an empty file is what an empty set exports to.
    const QByteArrayView content = QByteArrayView(text).trimmed();
    if (content.startsWith('[') && content.endsWith(']')) {
        return fail(ErrorKind::BadInput, tr("The file is one JSON list, not JSON Lines."),
                    tr("Write one object on each line, as jq -c '.[]' does."));
    }
    return content.isEmpty() || content.startsWith('{') ? readJsonRows(text) : readCsvRows(text);
}

/// A spreadsheet's total cannot be told from a member of that name, so it stays and is pointed out.
QStringList remarksOn(const QList<FileRow>& rows)
{
    if (rows.isEmpty()) {
        return {tr("The file holds no members.")};
    }
    const QByteArray last = columnName(rows.last().name);
    if (last == "total" || last == "totals" || last == "grandtotal" || last == "sum") {
        return {tr("The last row, %1, was read as a member. Remove it if it only adds up the others.")
                    .arg(quotedCell(rows.last().name))};
    }
    return {};
}

Result<MemberFile> membersIn(const FileRows& rows, ScoreCodec codec)
{
    struct FirstUse {
        qint64 line = 0;
        double score = 0;
    };
    const ScoreColumn scores(rows);
    const TimeColumn times(rows, codec);
    MemberFile file{.notes = rows.notes + scores.notes() + times.notes() + remarksOn(rows.rows)};
    QHash<QByteArray, FirstUse> seen;
    seen.reserve(rows.rows.size());
    for (const FileRow& row : rows.rows) {
        const Result<double> score = row.kind == FileRow::Kind::Time ? times.read(row) : scores.read(row);
        if (!score) {
            return fail(score.error());
        }
        FirstUse& first = seen[row.name];
        if (first.line == 0) {
            first = {row.line, *score};
            file.members.append({row.name, *score});
        } else if (first.score != *score) {
            return refuseLine(row.line,
                              tr("%1 has the score %2 here, and %3 on line %4.")
                                  .arg(quotedCell(row.name), QString::fromLatin1(scoreText(*score)),
                                       QString::fromLatin1(scoreText(first.score)),
                                       QString::number(first.line)),
                              tr("A member has one score. Remove one of the rows."));
        }
    }
    if (const qint64 repeats = rows.rows.size() - file.members.size(); repeats > 0) {
        file.notes.append(
            countText(repeats, tr("%1 repeated row was left out."), tr("%1 repeated rows were left out.")));
    }
    return file;
}

} // namespace

Result<MemberFile> readMemberFile(const QString& path, ScoreCodec codec)
{
    QStringList notes;
    const Result<FileRows> rows = readFileText(path, maxMemberFileBytes, notes).and_then(rowsOf);
    Result<MemberFile> file = rows.and_then([&](const FileRows& found) { return membersIn(found, codec); });
    if (file) {
        file->notes = notes + file->notes;
    }
    return file;
}

} // namespace scoreline
