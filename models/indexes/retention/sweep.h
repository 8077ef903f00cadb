#pragma once

#include "models/base/async/batch_work.h"
#include "models/indexes/retention/sweep_preview.h"

namespace scoreline::indexes {

struct SweepReport {
    [[nodiscard]] qint64 handled() const { return removed + skipped + unknown; }
    /// True if members stayed in the index for a reason that the user should check.
    [[nodiscard]] bool needsAttention() const { return unknown + tooLarge + unsupported + raced > 0; }

    /// The counts as sentences.
    [[nodiscard]] QString summary() const;
    /// Adds the counts of a later run, and copies its `ending`.
    void add(const SweepReport& later);

    qint64 selected = 0;
    qint64 removed = 0;
    qint64 recordsDeleted = 0;
    /// Records that stay in the archive: those that were deleted, or may have been.
    qint64 archived = 0;
    /// Members whose expiry changed, that another client removed, or that do not match the mapping. Includes
    /// the next five counts.
    qint64 skipped = 0;
    /// The record changed after it was copied.
    qint64 changed = 0;
    qint64 tooLarge = 0;
    /// The record's type cannot be copied.
    qint64 unsupported = 0;
    /// Cross-slot only: the expiry changed during the deletion, so the record was restored.
    qint64 putBack = 0;
    /// The same, but the record could not be fully restored.
    qint64 raced = 0;
    /// Members whose record the user has no permission to access. They stay in the index.
    qint64 unknown = 0;
    /// One of the unsupported types.
    QString unsupportedType;
    /// Why one of those records could not be accessed.
    QString unknownReason;
    bool archives = false;
    /// True if records were in other slots than the index, which the preview cannot always detect.
    bool crossedSlots = false;
    BatchOutcome ending;
};

/// Sweeps at most `plan.selected` members. The task fails only if nothing is known to have changed.
Task<SweepReport> runSweep(Session& session, SweepPlan plan, Force force, ProgressControl control = {});

} // namespace scoreline::indexes
