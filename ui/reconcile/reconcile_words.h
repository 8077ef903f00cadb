#pragma once

// What the Reconcile tab says about differences and their repair.

#include "models/reconcile/repair.h"
#include "ui/view/question.h"
#include "ui/widgets/details_panel.h"
#include "ui/widgets/row_table.h"

namespace scoreline {

Ink inkOf(DifferenceKind kind);
/// "Orphans". Only for a kind that can be repaired.
QString titleOf(DifferenceKind kind);

/// A time to the millisecond or a bare score; or `absent` for nothing.
TableCell placeCell(const KeyFacts& facts, std::optional<double> score, const QString& absent);
TableRow differenceRow(const IndexRecords& records, const Difference& difference);

/// `record` is nothing until it has been read.
Details differenceDetails(const IndexRecords& records, const Difference& difference,
                          const std::optional<Record>& record);
Details reconcileIntroduction();
Details repairDetails(const Session& session, const RepairPlan& plan);

WriteQuestion repairQuestion(const Session& session, const RepairPlan& plan);

} // namespace scoreline
