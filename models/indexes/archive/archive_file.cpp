#include "models/indexes/archive/archive_file.h"

#include "models/base/platform/platform.h"
#include "models/base/values/bytes.h"

#include <QDir>
#include <QFileInfo>

namespace scoreline::indexes {
namespace {

constexpr qint64 maxHeaderBytes = 4096;
constexpr qint64 readChunkBytes = 4096;
constexpr qint64 partBytes = qint64{1024} * 1024;
constexpr QFile::Permissions ownerOnly = QFile::ReadOwner | QFile::WriteOwner;

QString nameOf(const QString& path)
{
    return displayText(path.toUtf8());
}

QString externalChangeText()
{
    return tr("another program changed it during the sweep");
}

/// A device such as /dev/null would accept every record and store none.
Result<Done> checkIsRegularFile(const QString& path)
{
    if (path.isEmpty()) {
        return fail(ErrorKind::BadInput, tr("The archive's name is empty."), tr("Enter a file name."));
    }
    if (const QFileInfo file(path); file.exists() && !file.isFile()) {
        return fail(ErrorKind::BadInput, tr("\"%1\" is not a regular file.").arg(nameOf(path)),
                    tr("An archive has to be a file on a disk."));
    }
    return Done{};
}

} // namespace

Result<Done> checkArchiveTarget(const QString& path)
{
    return checkIsRegularFile(path).and_then([&](Done) -> Result<Done> {
        const QFileInfo file(path);
        if (!file.absoluteDir().exists()) {
            return fail(ErrorKind::BadInput, tr("The folder of %1 does not exist.").arg(nameOf(path)),
                        tr("Create it, or choose another folder for the archive."));
        }
        return file.size() > 0 ? ArchiveReader(path).rewind() : Done{};
    });
}

Result<Done> ArchiveWriter::open()
{
    if (Result<Done> usable = checkArchiveTarget(m_file.fileName()); !usable) {
        return usable;
    }
    ignoreFileSizeSignal();
    if (!m_file.open(QIODevice::ReadWrite | QIODevice::Append | QIODevice::Unbuffered, ownerOnly)) {
        return failure(m_file.errorString());
    }
    if (!tryLockExclusive(m_file)) {
        return fail(
            ErrorKind::Storage,
            tr("%1 cannot be locked, so another sweep may be writing to it.").arg(nameOf(m_file.fileName())),
            tr("Wait for that sweep, or choose another file."));
    }
    if (!m_file.setPermissions(ownerOnly)) {
        return failure(m_file.errorString());
    }
    if (!m_eraser.open(QIODevice::ReadWrite | QIODevice::ExistingOnly | QIODevice::Unbuffered)) {
        return failure(m_eraser.errorString());
    }
    // After a truncated entry, start the next one on a new line.
    m_size = m_file.size();
    const bool endsLine = m_size > 0 && m_file.seek(m_size - 1) && m_file.read(1) == "\n";
    return write(m_size == 0 ? archiveHeader() : QByteArray(endsLine ? "" : "\n"))
        .and_then([this](Done) -> Result<Done> {
            const std::optional<QString> problem = syncFolderOf(m_file);
            return problem ? Result<Done>(failure(*problem)) : Done{};
        });
}

Result<Done> ArchiveWriter::append(const QList<ArchiveEntry>& entries)
{
    QByteArray lines;
    m_lineBounds = {m_size};
    for (const ArchiveEntry& entry : entries) {
        // The record is deleted once this line is written, so verify that it parses back.
        const QByteArray line = archiveLine(entry);
        if (line.size() > maxArchiveLineBytes || parseArchiveLine(line).entries != QList{entry}) {
            return failure(tr("the entry for %1 failed verification").arg(previewText(entry.member.name)));
        }
        lines += line;
        m_lineBounds.append(m_size + lines.size());
    }
    return write(lines);
}

Result<Done> ArchiveWriter::withdraw(QList<qsizetype> positions, const QList<ArchiveEntry>& replacements)
{
    const QList<qint64> bounds = m_lineBounds;
    if (Result<Done> added = append(replacements); !added) {
        return added;
    }
    while (!positions.isEmpty() && bounds[positions.last() + 1] == m_size) {
        m_size = bounds[positions.takeLast()];
    }
    if (!m_eraser.resize(m_size)) {
        return failure(m_eraser.errorString());
    }
    // Overwrite with spaces, which then precede the next entry, so that each line is still one JSON value.
    const bool joinsLines = m_size - bounds.first() <= maxArchiveLineBytes;
    for (const qsizetype position : std::as_const(positions)) {
        const QByteArray spaces(bounds[position + 1] - bounds[position] - (joinsLines ? 0 : 1), ' ');
        if (!m_eraser.seek(bounds[position]) || m_eraser.write(spaces) != spaces.size()) {
            return failure(m_eraser.errorString());
        }
    }
    return sync();
}

void ArchiveWriter::close()
{
    m_eraser.close();
    m_file.close();
}

Result<Done> ArchiveWriter::write(const QByteArray& bytes)
{
    // A file that was emptied, as log rotation does, has lost its header and cannot be restored.
    if (m_file.size() != m_size) {
        return failure(externalChangeText());
    }
    if (m_file.write(bytes) != bytes.size()) {
        const QString reason =
            m_file.error() == QFile::NoError ? tr("no space is left") : m_file.errorString();
        // No record was deleted for these bytes. If they remain, readers skip them as a truncated entry.
        m_file.resize(m_size);
        return failure(reason);
    }
    m_size += bytes.size();
    return sync();
}

Result<Done> ArchiveWriter::sync()
{
    if (const std::optional<QString> problem = syncToDisk(m_file)) {
        return failure(*problem);
    }
    if (isDeleted(m_file)) {
        return failure(tr("it was deleted or replaced during the sweep"));
    }
    if (m_file.size() != m_size) {
        return failure(externalChangeText());
    }
    return Done{};
}

Failure ArchiveWriter::failure(const QString& reason) const
{
    return fail(ErrorKind::Storage,
                tr("The archive %1 cannot be written: %2.").arg(nameOf(m_file.fileName()), reason),
                tr("A record is deleted only after it is archived. Free some space or choose another file, "
                   "and sweep again."));
}

Result<Done> ArchiveReader::rewind()
{
    if (!m_file.isOpen()) {
        if (Result<Done> ordinary = checkIsRegularFile(m_file.fileName()); !ordinary) {
            return ordinary;
        }
        if (!m_file.open(QIODevice::ReadOnly)) {
            return failure();
        }
        m_end = m_file.size();
    }
    if (!m_file.seek(0)) {
        return failure();
    }
    m_lineNumber = 2;
    m_entryNumber = 0;
    m_lastDamagedLine = 0;
    // A sweep that was killed at its start leaves an empty file.
    return m_end == 0 ? Done{} : checkArchiveHeader(m_file.readLine(maxHeaderBytes), m_file.fileName());
}

Result<ArchivePart> ArchiveReader::next(qint64 maxEntries)
{
    ArchivePart part{.firstNumber = m_entryNumber};
    const qint64 end = std::min(m_file.pos() + partBytes, m_end);
    while (m_file.pos() < end && part.entries.size() < maxEntries) {
        const Result<QByteArray> line = readLine();
        if (!line) {
            return fail(line.error());
        }
        const LineContent content = parseArchiveLine(*line);
        part.entries += content.entries;
        part.ids += content.ids;
        if (content.isDamaged && std::exchange(m_lastDamagedLine, m_lineNumber) != m_lineNumber) {
            part.damagedLines.append(m_lineNumber);
        }
        m_lineNumber += line->endsWith('\n') ? 1 : 0;
    }
    m_entryNumber += part.entries.size();
    part.isLast = m_file.pos() >= m_end;
    return part;
}

/// A line longer than the largest possible entry is returned in pieces.
Result<QByteArray> ArchiveReader::readLine()
{
    QByteArray line;
    while (!line.endsWith('\n') && line.size() < maxArchiveLineBytes && m_file.pos() < m_end) {
        const QByteArray piece = m_file.readLine(std::min(readChunkBytes, m_end - m_file.pos()) + 1);
        if (piece.isEmpty()) {
            return failure();
        }
        line += piece;
    }
    return line;
}

Failure ArchiveReader::failure() const
{
    return fail(ErrorKind::Storage,
                tr("The archive %1 cannot be read: %2.")
                    .arg(nameOf(m_file.fileName()),
                         m_file.error() == QFile::NoError ? tr("it was truncated") : m_file.errorString()),
                tr("Check its name and its permissions."));
}

} // namespace scoreline::indexes
