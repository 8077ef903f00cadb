#pragma once

#include "models/base/async/batch_work.h"
#include "models/indexes/retention/sweep_preview.h"

namespace scoreline::indexes {

struct SweepReport {
    [[nodiscard]] qint64 handled() const { return unlisted + skipped + unknown; }
    /// True if members stayed listed for a reason that the user should look at.
    [[nodiscard]] bool needsAttention() const { return unknown + tooLarge + unsupported + raced > 0; }

    /// The counts as sentences.
    [[nodiscard]] QString summary() const;
    /// Adds the counts of a later run, and takes its ending.
    void add(const SweepReport& later);

    qint64 selected = 0;
    qint64 unlisted = 0;
    qint64 recordsDeleted = 0;
    /// Records that stay in the archive: those that were deleted, or may have been.
    qint64 archived = 0;
    /// Members whose expiry moved, that another client removed, or that do not fit the mapping; and the next
    /// five.
    qint64 skipped = 0;
    /// The record changed after it was copied.
    qint64 changed = 0;
    qint64 tooLarge = 0;
    /// The record's type cannot be copied.
    qint64 unsupported = 0;
    /// Across slots: the expiry moved just as the record was deleted, so the record was put back.
    qint64 putBack = 0;
    /// The same, but it could not be put back whole.
    qint64 raced = 0;
    /// Members whose record the user may not touch. They stay listed.
    qint64 unknown = 0;
    /// One of the unsupported types.
    QString unsupportedType;
    /// Why one of the unknown records could not be touched.
    QString obstacle;
    bool archives = false;
    /// True if records lay in other slots than the index, which the preview cannot always know.
    bool crossedSlots = false;
    Ending ending;
};

/// Sweeps at most `plan.selected` members. The task fails only if nothing is known to have changed.
Task<SweepReport> runSweep(Session& session, SweepPlan plan, Force force, Steering steering = {});

} // namespace scoreline::indexes
