#include "models/transfer/member_file.h"

#include "models/core/number_text.h"
#include "models/core/score.h"
#include "models/transfer/csv_rows.h"
#include "models/transfer/file_text.h"
#include "models/transfer/json_rows.h"
#include "models/transfer/score_column.h"
#include "models/transfer/time_column.h"

#include <QHash>

#include <cmath>

namespace scoreline {
namespace {

Result<FileRows> rowsOf(const QByteArray& text, const std::stop_token& stop)
{
    // JSON Lines has no header, so an empty file is what an empty set exports to.
    const QByteArrayView content = QByteArrayView(text).trimmed();
    if (content.startsWith('[') && content.endsWith(']')) {
        return fail(ErrorKind::BadInput, tr("The file is one JSON list, not JSON Lines."),
                    tr("Write one object on each line, as jq -c '.[]' does."));
    }
    return content.isEmpty() || content.startsWith('{') ? readJsonRows(text, stop) : readCsvRows(text, stop);
}

/// Adds up the scores as a spreadsheet would, to tell its total from a member of that name.
class RunningSum {
public:
    [[nodiscard]] bool isTotal(const FileRow& row, double score) const
    {
        // A total may be shown with fewer decimals than its parts.
        return row.mayBeTotal && m_rows > 0 && std::abs(score - m_sum) <= 0.005 + std::abs(m_sum) * 1e-12;
    }

    void add(double score)
    {
        m_sum += std::isfinite(score) ? score : 0;
        ++m_rows;
    }

private:
    double m_sum = 0;
    qint64 m_rows = 0;
};

Failure refuseTotal(const FileRow& row)
{
    return refuseLine(
        row.line,
        tr("%1 is the sum of the rows above it, and so seems to be no member.").arg(quotedCell(row.name)),
        tr("Remove the row. If it is a member, add a member_hex column with 0x%1 for it.")
            .arg(QString::fromLatin1(row.name.toHex())));
}

/// A total that is not refused could be a member, so it stays and is pointed out.
QStringList remarksOn(const QList<FileRow>& rows)
{
    if (rows.isEmpty()) {
        return {tr("The file holds no members.")};
    }
    const auto total = std::find_if(rows.begin(), rows.end(), std::mem_fn(&FileRow::mayBeTotal));
    if (total != rows.end()) {
        return {tr("Line %1, %2, was read as a member. Remove it if it only adds up others.")
                    .arg(QString::number(total->line), quotedCell(total->name))};
    }
    return {};
}

Result<MemberFile> membersIn(const FileRows& rows, ScoreCodec codec, const std::stop_token& stop)
{
    struct FirstUse {
        qint64 line = 0;
        double score = 0;
    };
    const ScoreColumn scores(rows, stop);
    const TimeColumn times(rows, codec, stop);
    RunningSum sum;
    MemberFile file{.notes = rows.notes + scores.notes() + times.notes() + remarksOn(rows.rows)};
    QHash<QByteArray, FirstUse> seen;
    seen.reserve(rows.rows.size());
    for (const FileRow& row : rows.rows) {
        if (stop.stop_requested()) {
            return readingStopped();
        }
        const Result<double> score = row.kind == FileRow::Kind::Time ? times.read(row) : scores.read(row);
        if (!score) {
            return fail(score.error());
        }
        // Older exports give a member named "Total" no member_hex, and must still import.
        if (!rows.mayBeExported && sum.isTotal(row, *score)) {
            return refuseTotal(row);
        }
        sum.add(*score);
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

Result<MemberFile> readMemberFile(const QString& path, ScoreCodec codec, const std::stop_token& stop)
{
    QStringList notes;
    const Result<FileRows> rows =
        readFileText(path, maxMemberFileBytes, notes).and_then([&](const QByteArray& text) {
            return rowsOf(text, stop);
        });
    Result<MemberFile> file =
        rows.and_then([&](const FileRows& found) { return membersIn(found, codec, stop); });
    if (file) {
        file->notes = notes + file->notes;
    }
    return file;
}

} // namespace scoreline
