#pragma once

#include "models/base/error.h"
#include "models/server/redis/wire_format.h"

namespace scoreline::inline keys {

/// Larger than any exported row: a member fits in one reply, and each byte takes at most eight in a row.
inline constexpr qint64 maxRowBytes = 8 * maxReplyBytes + 1024;

/// One member as a file gives it. Its value is still text, because a cell can depend on its whole column.
struct FileRow {
    enum class Kind {
        Score,
        /// A JSON number, which has only one spelling.
        ExactScore,
        Time,
    };

    qint64 line = 0;
    QByteArray name;
    QByteArray value;
    Kind kind = Kind::Score;
    /// A row with a name such as "Total", and no member_hex to confirm that it is a member.
    bool mayBeTotal = false;
    /// True if it has a member_hex column, as every export has.
    bool mayBeExported = false;
    /// The time, where the row has a score too.
    QByteArray time;
};

using RowSink = std::function<Result<Done>(const FileRow&)>;

/// What reading all rows has shown.
struct FileTraits {
    QStringList notes;
    /// True if the format makes `1.234` a decimal, unless the column shows otherwise.
    bool pointIsDecimal = false;
};

/// The cells of one row that matter, as UTF-8.
struct RowCells {
    /// nullopt if omitted. The empty string is a valid member.
    std::optional<QByteArray> member;
    QByteArray memberHex;
    QByteArray score;
    QByteArray time;
};

/// `Member hex` and `member_hex` both give `memberhex`.
QByteArray columnName(const QByteArray& heading);

/// Chooses between the member's text and its exact bytes, and between the score and the time.
Result<FileRow> rowOf(qint64 line, const RowCells& cells);

/// "Total", "Grand total:", "Sum"
bool isTotalRowName(const QByteArray& name);

Failure readingStopped();
Failure rowTooLongError(qint64 line);
Failure lineError(qint64 line, const QString& cause, const QString& remedy);
/// `cause` contains `%1` for the row's value.
Failure valueError(const FileRow& row, const QString& cause, const QString& remedy);
QString quotedCell(const QByteArray& cell);

} // namespace scoreline::inline keys
