#include "models/keys/import_export/member_file.h"

#include "models/base/values/number_text.h"
#include "models/base/values/score.h"
#include "models/keys/import_export/csv_rows.h"
#include "models/keys/import_export/duplicate_members.h"
#include "models/keys/import_export/json_rows.h"
#include "models/keys/import_export/score_column.h"
#include "models/keys/import_export/time_column.h"
#include "models/keys/import_export/time_score_check.h"

#include <QDataStream>
#include <QRegularExpression>

#include <cmath>

namespace scoreline::inline keys {
namespace {

Result<FileTraits> readRows(FileText& text, const RowSink& take)
{
    constexpr qsizetype sniffedBytes = 64LL * 1024;
    static const QRegularExpression list(R"(\A\[\s*([\[\]{"]|\z))");
    const QByteArrayView start = text.ahead(sniffedBytes).trimmed();
    if (start.startsWith('[') && QString::fromUtf8(start).contains(list)) {
        return fail(ErrorKind::BadInput, tr("The file is a JSON array, not JSON Lines."),
                    tr("Write one object on each line, as jq -c '.[]' does."));
    }
    // JSON Lines has no header, so an empty file is what an empty set exports to.
    const Result<FileTraits> form =
        start.isEmpty() || start.startsWith('{') ? readJsonRows(text, take) : readCsvRows(text, take);
    return text.failure() ? fail(*text.failure()) : form;
}

QByteArray packed(const QList<FileRow>& rows)
{
    QByteArray block;
    QDataStream stream(&block, QDataStream::WriteOnly);
    for (const FileRow& row : rows) {
        stream << row.line << row.name << row.value << row.kind << row.mayBeTotal << row.mayBeExported
               << row.time;
    }
    return block;
}

QList<FileRow> unpacked(const QByteArray& block)
{
    QList<FileRow> rows;
    for (QDataStream stream(block); !stream.atEnd();) {
        FileRow& row = rows.emplaceBack();
        stream >> row.line >> row.name >> row.value >> row.kind >> row.mayBeTotal >> row.mayBeExported >>
            row.time;
    }
    return rows;
}

/// Sums the scores as a spreadsheet would, to distinguish a total row from a member named "Total".
class RunningSum {
public:
    [[nodiscard]] bool isTotal(const FileRow& row, double score) const
    {
        // A total may be shown with fewer decimals than its parts. Older exports give a member named "Total"
        // no member_hex, and must still import.
        return row.mayBeTotal && !row.mayBeExported && m_rows > 0 &&
               std::abs(score - m_sum) <= 0.005 + std::abs(m_sum) * 1e-12;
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

Failure totalRowError(const FileRow& row)
{
    return lineError(row.line,
                     tr("%1 is the sum of the rows above it, so it looks like a total, not a member.")
                         .arg(quotedCell(row.name)),
                     tr("Remove the row. If it is a member, add a member_hex column with 0x%1 for it.")
                         .arg(QString::fromLatin1(row.name.toHex())));
}

/// Reads the rows twice, because a cell can depend on its whole column. They are spooled in between.
class MemberReader {
public:
    MemberReader(ScoreCodec codec, qint64 fileBytes) : m_times(codec), m_duplicates(fileBytes) {}

    Result<Done> take(const FileRow& row)
    {
        m_scores.note(row);
        m_times.note(row);
        m_duplicates.note(row.name);
        // A "Total" row that is not rejected could be a member, so it is imported with a note.
        if (row.mayBeTotal && m_totalNotes.isEmpty()) {
            m_totalNotes.append(tr("Line %1, %2, was read as a member. Remove it if it is a total row.")
                                    .arg(QString::number(row.line), quotedCell(row.name)));
        }
        const qint64 bytes = row.name.size() + row.value.size() + row.time.size();
        const bool isFull = m_waiting.size() == editsReadAtOnce || m_waitingBytes + bytes > maxBatchBytes;
        Result<Done> stored = isFull ? storeWaiting() : Done{};
        m_waiting.append(row);
        m_waitingBytes += bytes;
        return stored;
    }

    Result<MemberFile> members(const FileTraits& form, const std::stop_token& stop)
    {
        MemberFile file{.notes = form.notes + m_scores.notes() + m_times.notes() + m_totalNotes};
        Result<Done> outcome = storeWaiting();
        for (qsizetype number = 0; outcome && number < m_rows.size(); ++number) {
            if (stop.stop_requested()) {
                return readingStopped();
            }
            outcome =
                m_rows.at(number)
                    .and_then([&](const QByteArray& block) { return membersOf(unpacked(block), form); })
                    .and_then([&](const QList<MemberEdit>& batch) { return file.members.append(batch); });
        }
        if (m_rows.size() == 0) {
            file.notes.append(tr("The file contains no members."));
        }
        if (m_duplicateCount > 0) {
            file.notes.append(countText(m_duplicateCount, tr("%1 duplicate row was skipped."),
                                        tr("%1 duplicate rows were skipped.")));
        }
        return outcome.map([&](Done) { return file; });
    }

private:
    Result<Done> storeWaiting()
    {
        m_waitingBytes = 0;
        return m_waiting.isEmpty() ? Done{} : m_rows.append(packed(std::exchange(m_waiting, {})));
    }

    Result<double> scoreOf(const FileRow& row, const FileTraits& form)
    {
        const Result<double> read =
            row.kind == FileRow::Kind::Time ? m_times.read(row) : m_scores.read(row, form);
        return read.and_then([&](double score) -> Result<double> {
            if (m_sum.isTotal(row, score)) {
                return totalRowError(row);
            }
            m_sum.add(score);
            return checkTimeMatchesScore(row, score).map([score](Done) { return score; });
        });
    }

    Result<QList<MemberEdit>> membersOf(const QList<FileRow>& rows, const FileTraits& form)
    {
        QList<MemberEdit> members;
        for (const FileRow& row : rows) {
            const Result<double> score = scoreOf(row, form);
            const Result<DuplicateMembers::Use> first = score.and_then([&](double read) {
                return m_duplicates.firstUseOf(row.name, {row.line, read});
            });
            if (!first) {
                return fail(first.error());
            }
            if (first->score != *score) {
                return lineError(row.line,
                                 tr("%1 has the score %2 here, and %3 on line %4.")
                                     .arg(quotedCell(row.name), QString::fromLatin1(scoreText(*score)),
                                          QString::fromLatin1(scoreText(first->score)),
                                          QString::number(first->line)),
                                 tr("A member has one score. Remove one of the rows."));
            }
            if (first->line == row.line) {
                members.append({row.name, std::nullopt, *score});
            } else {
                ++m_duplicateCount;
            }
        }
        return members;
    }

    ScoreColumn m_scores;
    TimeColumn m_times;
    DuplicateMembers m_duplicates;
    RunningSum m_sum;
    Spool m_rows;
    QList<FileRow> m_waiting;
    qint64 m_waitingBytes = 0;
    qint64 m_duplicateCount = 0;
    QStringList m_totalNotes;
};

Result<MemberFile> readMembers(const QString& path, ScoreCodec codec, const std::stop_token& stop)
{
    FileText text(path, stop);
    MemberReader reader(codec, text.fileSize());
    return readRows(text, [&](const FileRow& row) { return reader.take(row); })
        .and_then([&](const FileTraits& form) { return reader.members(form, stop); })
        .map([&](MemberFile file) {
            file.encoding = text.encodingName();
            return file;
        });
}

} // namespace

QStringList MemberFile::previewNotes() const
{
    return QStringList{tr("The file was read as %1.").arg(encoding)} + notes;
}

Result<MemberFile> readMemberFile(const QString& path, ScoreCodec codec, const std::stop_token& stop)
{
    // One row has to fit into memory, and a member can have hundreds of megabytes.
    try {
        return readMembers(path, codec, stop);
    } catch (const std::bad_alloc&) {
        return fail(ErrorKind::BadInput, tr("A row of %1 is too long for the available memory.").arg(path),
                    tr("Check that it has one member on each line. Nothing was written."));
    }
}

} // namespace scoreline::inline keys
