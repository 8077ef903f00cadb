#pragma once

#include "models/keys/patterns/record_mapping.h"
#include "models/server/redis/reply.h"

namespace scoreline::indexes {

/// Limit on one record's values. lua/retention/record.lua has the same limit, and allows 10,000 items.
inline constexpr qint64 maxArchivedRecordBytes = qint64{4} * 1024 * 1024;
/// Limit on the combined length of the index key, the member and the record key.
inline constexpr qint64 maxArchivedNameBytes = qint64{1024} * 1024;
/// No entry within the limits above is longer.
inline constexpr qint64 maxArchiveLineBytes = qint64{16} * 1024 * 1024;

/// `type` is a Redis type name, or `field`.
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
    RecordLocation place;
    /// nullopt if the record no longer existed.
    std::optional<RecordContent> record;
    /// ServerFingerprint::text() of that server. Empty if unknown.
    QString fingerprint;
};

/// Identifies an entry, whichever file it is in.
struct EntryId {
    qint64 archivedAt = 0;
    /// Its checksum.
    qint64 checksum = 0;
};

/// The first line of an archive, including the newline.
QByteArray archiveHeader();
/// Fails unless `line` is the header of a supported archive version.
Result<Done> checkArchiveHeader(QByteArray line, const QString& path);

/// One line with its own checksum, including the newline.
QByteArray archiveLine(const ArchiveEntry& entry);

struct LineContent {
    /// More than one if a newline was lost to corruption.
    QList<ArchiveEntry> entries;
    /// One for each entry.
    QList<EntryId> ids;
    bool isDamaged = false;
};

LineContent parseArchiveLine(const QByteArray& line);

} // namespace scoreline::indexes
