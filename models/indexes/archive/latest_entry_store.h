#pragma once

#include "models/base/store/database.h"
#include "models/indexes/archive/archive_file.h"

namespace scoreline::indexes {

/// An entry, and whether it has the archive's latest score and latest record.
struct RankedEntry {
    ArchiveEntry entry;
    /// No later entry has this member of this index.
    bool hasLatestScore = false;
    /// It has a record, and no later entry has one for the same key or field.
    bool hasLatestRecord = false;
    /// The latest record for its key or field is in an earlier entry.
    bool followsItsRecord = false;
    EntryId id;
    /// An earlier restore wrote it to this server. Filled in from RestoreLog, not by LatestEntryStore.
    bool wasRestored = false;
};

/// Tracks the latest entry for each member and each record of an archive. It keeps digests in a temporary
/// file, so that memory does not grow with the archive.
class LatestEntryStore {
public:
    LatestEntryStore();

    /// Call this for each part, in file order.
    Task<Done> note(const ArchivePart& part);
    /// Call this after note() has seen every part. Fails if this part was not among them.
    Task<QList<RankedEntry>> rank(const ArchivePart& part);

    /// Remembers where a restore neither wrote nor found the archived record.
    Task<Done> markUnrestored(const QList<RecordLocation>& places);
    Task<bool> isUnrestored(const RecordLocation& place);

private:
    Database m_database;
};

} // namespace scoreline::indexes
