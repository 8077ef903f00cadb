#pragma once

#include "models/base/store/database.h"
#include "models/indexes/archive/archive_file.h"

namespace scoreline::indexes {

/// An entry, and which of its parts are the archive's last word.
struct RankedEntry {
    ArchiveEntry entry;
    /// No later entry has this member of this index.
    bool hasLatestScore = false;
    /// It has a record, and no later entry has one for the same place.
    bool hasLatestRecord = false;
    /// The last record for its place is in an earlier entry.
    bool followsItsRecord = false;
    EntryId id;
    /// An earlier restore has put it back on this server. The ledger leaves this to RestoreLog.
    bool wasRestored = false;
};

/// Knows the last entry for each member and each record of an archive. It keeps digests in a temporary file,
/// so that memory does not grow with the archive.
class EntryLedger {
public:
    EntryLedger();

    /// Takes the parts in their order.
    Task<Done> note(const ArchivePart& part);
    /// Once every part has been noted. Fails if this part is not one of them.
    Task<QList<RankedEntry>> rank(const ArchivePart& part);

    /// Notes places where a restore did not put back or find the archive's record.
    Task<Done> noteUnrestored(const QList<RecordPlace>& places);
    Task<bool> isUnrestored(const RecordPlace& place);

private:
    Database m_database;
};

} // namespace scoreline::indexes
