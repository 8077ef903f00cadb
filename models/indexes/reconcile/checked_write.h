#pragma once

#include "models/indexes/reconcile/difference.h"

namespace scoreline::indexes {

inline constexpr qsizetype repairBatchSize = 500;

struct CheckedWrite {
    QList<Difference> made;
    /// The member or its record is no longer as it was seen.
    QList<Difference> skipped;
};

/// Unlists a batch of orphans, or gives a batch of other cases their records' scores; the two do not mix.
/// The script that writes checks each member and record again. On a cluster, a record in another slot is
/// checked just before.
Task<CheckedWrite> writeIfUnchanged(Session& session, IndexRecords records, QList<Difference> cases);

/// What a preview says about that check.
QString recheckNote(const Session& session, const IndexRecords& records);

} // namespace scoreline::indexes
