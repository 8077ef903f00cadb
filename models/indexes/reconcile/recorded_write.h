#pragma once

// Shared by repair and backfill, to make their writes bounded, undoable and verified afterwards.

#include "models/indexes/reconcile/checked_write.h"
#include "models/keys/edits/running_change.h"
#include "models/keys/edits/written_members.h"

namespace scoreline::indexes {

QList<MemberEdit> editsOf(const QList<Difference>& cases);

/// Takes one batch, up to the given size, from the front. The records that the script reads count towards
/// the batch's byte limit.
QList<Difference> takeCases(QList<Difference>& cases, qsizetype maximum = repairBatchSize);

/// writeIfUnchanged() for cases that `change` has just recorded.
Task<CheckedWrite> writeAndSettle(Session& session, RunningChange& change, IndexRecords records,
                                  QList<Difference> cases);

/// A member that was deleted together with its record does not count as lost.
WrittenMembers writtenMembersOf(Session& session, const IndexRecords& records);

} // namespace scoreline::indexes
