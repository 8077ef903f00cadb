#pragma once

#include "models/core/batch_work.h"
#include "models/retention/sweep_preview.h"

namespace scoreline {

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
    /// Records written to the archive, whether or not they were then deleted.
    qint64 archived = 0;
    /// Members whose expiry moved, that another client removed, or that do not fit the mapping; and the next
    /// four.
    qint64 skipped = 0;
    /// The record changed after it was archived.
    qint64 changed = 0;
    qint64 tooLarge = 0;
    /// The archive cannot hold the record's type.
    qint64 unsupported = 0;
    /// Across a cluster's slots: the expiry moved just as the record was deleted.
    qint64 raced = 0;
    /// Members whose record the user may not touch. They stay listed.
    qint64 unknown = 0;
    /// One of the unsupported types.
    QString unsupportedType;
    /// Why one of the unknown records could not be touched.
    QString obstacle;
    Ending ending;
};

/// Sweeps at most `plan.selected` members. The task fails only if nothing is known to have changed.
Task<SweepReport> runSweep(Session& session, SweepPlan plan, Force force, Steering steering = {});

} // namespace scoreline
