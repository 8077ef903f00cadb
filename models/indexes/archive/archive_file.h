#pragma once

// These block on disk I/O, so call them through runInBackground().

#include "models/indexes/archive/archive_entry.h"

#include <QFile>

namespace scoreline::indexes {

/// Fails if the path cannot be used as an archive. Read-only.
Result<Done> checkArchiveTarget(const QString& path);

/// Appends entries to an archive, and locks out other writers while it is open.
class ArchiveWriter {
public:
    explicit ArchiveWriter(const QString& path) : m_file(path), m_eraser(path) {}

    /// Creates the file if needed, and makes it readable by this user only.
    Result<Done> open();
    /// The entries are on the disk when this succeeds.
    Result<Done> append(const QList<ArchiveEntry>& entries);
    /// Removes the entries at these ascending positions of the last append(), and appends
    /// `replacements`. If this is interrupted at any point, all other entries stay intact.
    Result<Done> withdraw(QList<qsizetype> positions, const QList<ArchiveEntry>& replacements = {});
    void close();

private:
    Result<Done> write(const QByteArray& bytes);
    Result<Done> sync();
    [[nodiscard]] Failure failure(const QString& reason) const;

    QFile m_file;
    /// The same file without append mode, for overwriting and truncating.
    QFile m_eraser;
    /// Where the lines of the last append() start, and where the last of them ends.
    QList<qint64> m_lineBounds;
    /// The expected file size. It differs if another program changed the file.
    qint64 m_size = 0;
};

struct ArchivePart {
    QList<ArchiveEntry> entries;
    /// One for each entry.
    QList<EntryId> ids;
    /// The zero-based number of the first entry, counting the file's intact entries.
    qint64 firstNumber = 0;
    /// Line numbers, from 1.
    QList<qint64> damagedLines;
    bool isLast = false;
};

/// Reads an archive in parts, up to the size it had when it was opened.
class ArchiveReader {
public:
    explicit ArchiveReader(const QString& path) : m_file(path) {}

    /// Opens the file if needed, and seeks to its first entry.
    Result<Done> rewind();
    /// About a mebibyte at most, or one large entry.
    Result<ArchivePart> next(qint64 maxEntries);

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
