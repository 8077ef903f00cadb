#pragma once

// These wait for the disk, so use them through runInBackground().

#include "models/archive/archive_entry.h"

#include <QFile>

namespace scoreline {

/// Fails if ArchiveWriter would refuse the file for what it is. It changes nothing.
Result<Done> checkArchiveTarget(const QString& path);

/// Adds entries to an archive, and keeps other writers out while it is open.
class ArchiveWriter {
public:
    explicit ArchiveWriter(const QString& path) : m_file(path) {}

    /// Makes the file if there is none, and leaves it readable by this user alone.
    Result<Done> open();
    /// The entries are on the disk when this succeeds.
    Result<Done> append(const QList<ArchiveEntry>& entries);
    void close() { m_file.close(); }

private:
    Result<Done> write(const QByteArray& bytes);
    [[nodiscard]] Failure failure(const QString& reason) const;

    QFile m_file;
    /// The file's size, unless another program has touched it.
    qint64 m_size = 0;
};

struct ArchivePart {
    QList<ArchiveEntry> entries;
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

} // namespace scoreline
