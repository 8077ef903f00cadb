#pragma once

// The Reconcile tab's text about differences and their repair.

#include "models/indexes/reconcile/repair.h"
#include "ui/kit/view/write_confirmation.h"
#include "ui/kit/widgets/details_panel.h"
#include "ui/kit/widgets/row_table.h"

namespace scoreline::views {

Colour toneColour(indexes::DifferenceKind kind);
/// "Orphans". Only for a kind that can be repaired.
QString titleOf(indexes::DifferenceKind kind);

/// A time to the millisecond, or a raw score, or `absent` for nullopt.
TableCell placeCell(const KeyFacts& facts, std::optional<double> score, const QString& absent);
TableRow differenceRow(const indexes::IndexRecords& records, const indexes::Difference& difference);

/// `record` is nullopt until it has been read.
Details differenceDetails(const indexes::IndexRecords& records, const indexes::Difference& difference,
                          const std::optional<Record>& record);
Details reconcileIntroduction();
Details repairDetails(const Session& session, const indexes::RepairPlan& plan);

WriteConfirmation repairQuestion(const Session& session, const indexes::RepairPlan& plan);

} // namespace scoreline::views
