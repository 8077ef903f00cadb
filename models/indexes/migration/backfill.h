#pragma once

#include "models/base/async/batch_work.h"
#include "models/indexes/migration/migration_store.h"
#include "models/indexes/reconcile/index_records.h"
#include "models/keys/edits/undo_journal.h"
#include "models/keys/facts/safety.h"

namespace scoreline::indexes {

struct BackfillReport;

struct BackfillPlan {
    /// Copies the counts from previewBackfill().
    void applyPreview(const BackfillReport& preview);

    /// `records.index()` is the new key.
    IndexRecords records;
    /// About how many records there are, for the progress.
    std::optional<qint64> expectedRecords;
    /// What it will add to the journal, once a preview has counted that.
    qint64 journalBytes = 0;
    /// Based on a sample. If there are any, the backfill runs only when forced.
    QStringList warnings;
};

struct BackfillReport {
    /// The counts as sentences.
    [[nodiscard]] QString summary() const;

    /// False for a preview, whose counts say what would happen.
    bool isApplied = false;
    qint64 records = 0;
    qint64 added = 0;
    /// Records that changed again each time they were about to be added.
    qint64 skipped = 0;
    qint64 unknown = 0;
    qint64 noScore = 0;
    /// Members that were added but are missing at the end, although their records exist.
    qint64 gone = 0;
    qint64 journalBytes = 0;
    std::optional<qint64> undoId;
    /// How many records an earlier run had processed, if this one resumed it.
    std::optional<qint64> resumedAfter;
    /// The first few that were added.
    QList<Member> examples;
    QStringList notes;
    BatchOutcome ending;
};

/// Reads a bounded sample of the records. A key that already has members raises a safety warning, unless it
/// is known to be the new key of a migration.
Task<BackfillPlan> planBackfill(Session& session, MigrationStore& store, UndoJournal& journal,
                                IndexRecords records);

/// Read-only: scans and counts the records that runBackfill() would process.
Task<BackfillReport> previewBackfill(Session& session, MigrationStore& store, BackfillPlan plan,
                                     ProgressControl control);

/// Adds a member for each record that has none, resuming an earlier run. It never changes an existing
/// score, and checks each record again as it writes. Additions are recorded in the journal. If that fills
/// up, the backfill stops unless it is forced.
Task<BackfillReport> runBackfill(Session& session, MigrationStore& store, UndoJournal& journal,
                                 BackfillPlan plan, Force force, ProgressControl control);

/// After an undo, the key no longer counts as filled.
Task<Done> forgetBackfill(MigrationStore& store, const QByteArray& newKey);

} // namespace scoreline::indexes
