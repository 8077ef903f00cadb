#pragma once

#include "models/indexes/reconcile/difference.h"

namespace scoreline::indexes {

inline constexpr qsizetype repairBatchSize = 500;

struct CheckedWrite {
    QList<Difference> made;
    /// The member or its record changed after it was read.
    QList<Difference> skipped;
};

/// Removes a batch of orphans, or sets a batch of other members to their records' scores; never both.
/// The script that writes checks each member and record again. On a cluster, a record in another slot is
/// checked just before.
Task<CheckedWrite> writeIfUnchanged(Session& session, IndexRecords records, QList<Difference> cases);

/// Describes that check, for a preview.
QString recheckNote(const Session& session, const IndexRecords& records);

} // namespace scoreline::indexes
