#pragma once

// What a repair and a backfill share in order to be bounded, undoable and checked afterwards.

#include "models/indexes/reconcile/checked_write.h"
#include "models/keys/edits/running_change.h"
#include "models/keys/edits/written_members.h"

namespace scoreline::indexes {

QList<MemberEdit> editsOf(const QList<Difference>& cases);

/// Takes one batch of at most `most` cases off the front. The records that the script reads count as bytes
/// too.
QList<Difference> takeCases(QList<Difference>& cases, qsizetype most = repairBatchSize);

/// writeIfUnchanged() for cases that `change` has just recorded.
Task<CheckedWrite> writeAndSettle(Session& session, RunningChange& change, IndexRecords records,
                                  QList<Difference> cases);

/// A member that has gone together with its record does not count as lost.
WrittenMembers writtenMembersOf(Session& session, const IndexRecords& records);

} // namespace scoreline::indexes
