#pragma once

// These wait for the disk, so use them through runInBackground().

#include "models/indexes/archive/archive_entry.h"

#include <QFile>

namespace scoreline::indexes {

/// Fails if ArchiveWriter would refuse the file for what it is. It changes nothing.
Result<Done> checkArchiveTarget(const QString& path);

/// Adds entries to an archive, and keeps other writers out while it is open.
class ArchiveWriter {
public:
    explicit ArchiveWriter(const QString& path) : m_file(path), m_eraser(path) {}

    /// Makes the file if there is none, and leaves it readable by this user alone.
    Result<Done> open();
    /// The entries are on the disk when this succeeds.
    Result<Done> append(const QList<ArchiveEntry>& entries);
    /// Takes the entries at these ascending positions of the last append() out again, and adds
    /// `replacements`. Wherever this is cut off, every other entry stays whole.
    Result<Done> withdraw(QList<qsizetype> positions, const QList<ArchiveEntry>& replacements = {});
    void close();

private:
    Result<Done> write(const QByteArray& bytes);
    Result<Done> sync();
    [[nodiscard]] Failure failure(const QString& reason) const;

    QFile m_file;
    /// The same file, for writing elsewhere than at its end.
    QFile m_eraser;
    /// Where the lines of the last append() start, and where the last of them ends.
    QList<qint64> m_lineBounds;
    /// The file's size, unless another program has touched it.
    qint64 m_size = 0;
};

struct ArchivePart {
    QList<ArchiveEntry> entries;
    /// One for each entry.
    QList<EntryId> ids;
    /// The number of the first entry, counting the whole entries of the file from 0.
    qint64 firstNumber = 0;
    /// Line numbers, from 1.
    QList<qint64> damagedLines;
    bool isLast = false;
};

/// Reads an archive in parts, as far as it reached when it was opened.
class ArchiveReader {
public:
    explicit ArchiveReader(const QString& path) : m_file(path) {}

    /// Opens the file if need be, and goes to its first entry.
    Result<Done> rewind();
    /// About a mebibyte at most, or one large entry.
    Result<ArchivePart> next(qint64 mostEntries);

private:
    Result<QByteArray> readLine();
    [[nodiscard]] Failure failure() const;

    QFile m_file;
    qint64 m_end = 0;
    qint64 m_lineNumber = 0;
    qint64 m_entryNumber = 0;
    qint64 m_lastDamagedLine = 0;
};

} // namespace scoreline::indexes
