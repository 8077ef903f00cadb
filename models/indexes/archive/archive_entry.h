#pragma once

#include "models/keys/patterns/record_mapping.h"
#include "models/server/redis/reply.h"

namespace scoreline::indexes {

/// Of the values of one record. lua/retention/record.lua has the same figure, and allows 10,000 items.
inline constexpr qint64 maxArchivedRecordBytes = qint64{4} * 1024 * 1024;
/// Of the index's name, the member and the record's name together.
inline constexpr qint64 maxArchivedNameBytes = qint64{1024} * 1024;
/// No entry within the limits above is longer.
inline constexpr qint64 maxArchiveLineBytes = qint64{16} * 1024 * 1024;

/// For Redis's name of a type, or `field`.
bool canArchiveType(const QByteArray& type);

struct RecordContent {
    bool operator==(const RecordContent&) const = default;

    QByteArray type;
    /// A hash's fields alternate with their values, and a sorted set's members with their scores.
    QList<QByteArray> values;
    /// In milliseconds since 1970. For a field, the key is the hash that holds it.
    std::optional<qint64> keyExpiry;
    std::optional<qint64> fieldExpiry;
};

/// One swept member with its record.
struct ArchiveEntry {
    bool operator==(const ArchiveEntry&) const = default;

    /// The address of the server that it came from.
    QString server;
    /// In milliseconds since 1970.
    qint64 archivedAt = 0;
    QByteArray index;
    Member member;
    RecordPlace place;
    /// Nothing if the record was already gone.
    std::optional<RecordContent> record;
    /// ServerFingerprint::text() of that server. Empty if it did not tell.
    QString fingerprint;
};

/// Tells an entry from all others, in whichever file it stands.
struct EntryId {
    qint64 archivedAt = 0;
    /// Its checksum.
    qint64 check = 0;
};

/// The first line of an archive, with its line end.
QByteArray archiveHeader();
/// Fails unless a file that starts with `line` is an archive of a version that this release knows.
Result<Done> checkArchiveHeader(QByteArray line, const QString& path);

/// One line that carries its own checksum, with its line end.
QByteArray archiveLine(const ArchiveEntry& entry);

struct LineContent {
    /// More than one where damage has taken a line end.
    QList<ArchiveEntry> entries;
    /// One for each entry.
    QList<EntryId> ids;
    bool isDamaged = false;
};

LineContent parseArchiveLine(const QByteArray& line);

} // namespace scoreline::indexes
