#pragma once

#include "models/indexes/retention/restore_preview.h"
#include "models/keys/facts/safety.h"

namespace scoreline::indexes {

/// Each entry of the archive counts as restored, skipped or unknown.
struct RestoreReport {
    [[nodiscard]] qint64 skipped() const { return present + newer + expired + replaced + restoredBefore; }
    /// The counts as sentences.
    [[nodiscard]] QString summary() const;

    qint64 entries = 0;
    /// Entries whose record or member was written.
    qint64 restored = 0;
    qint64 recordsWritten = 0;
    qint64 membersAdded = 0;
    /// Record and member were there already.
    qint64 present = 0;
    /// A different record exists now. Its member is not added, or the next sweep would delete it.
    qint64 newer = 0;
    /// The record's expiry has passed.
    qint64 expired = 0;
    /// A later entry has the same member and record.
    qint64 replaced = 0;
    /// An earlier restore wrote it, so any change since then is left alone.
    qint64 restoredBefore = 0;
    /// The ACL or the scope denies the record or the index.
    qint64 unknown = 0;
    BatchOutcome ending;
};

/// Restores records, their TTLs and their members once, and overwrites nothing. The task fails only if
/// nothing is known to have changed.
Task<RestoreReport> runRestore(Session& session, RestorePlan plan, Force force, ProgressControl control = {});

} // namespace scoreline::indexes
