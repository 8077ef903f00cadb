#pragma once

#include "models/base/async/batch_work.h"
#include "models/indexes/migration/migration_store.h"
#include "models/indexes/reconcile/index_records.h"
#include "models/keys/edits/undo_journal.h"
#include "models/keys/facts/safety.h"

namespace scoreline::indexes {

struct BackfillReport;

struct BackfillPlan {
    /// Takes over what previewBackfill() has counted.
    void learnFrom(const BackfillReport& preview);

    /// Their index is the new key.
    IndexRecords records;
    /// About how many records there are, for the progress.
    std::optional<qint64> expectedRecords;
    /// What it will add to the journal, once a preview has counted that.
    qint64 journalBytes = 0;
    /// Signs of a mistake, from a sample. While there are any, the backfill runs only if forced.
    QStringList doubts;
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
    /// Added, and no longer in the key at the end though their records are there.
    qint64 gone = 0;
    qint64 journalBytes = 0;
    std::optional<qint64> undoId;
    /// The records that an earlier run had passed, if this one went on from there.
    std::optional<qint64> resumedAfter;
    /// The first few that were added.
    QList<Member> examples;
    QStringList notes;
    Ending ending;
};

/// Looks at a bounded sample of the records. A key that has members is in doubt, unless it is known to be the
/// new key of a migration.
Task<BackfillPlan> planBackfill(Session& session, MigrationStore& store, UndoJournal& journal,
                                IndexRecords records);

/// Only reads: walks the records that runBackfill() would, and counts.
Task<BackfillReport> previewBackfill(Session& session, MigrationStore& store, BackfillPlan plan,
                                     Steering steering);

/// Adds a member for each record that has none, from where an earlier run ended. It never changes a score
/// that is there, and checks each record again as it writes. What it adds is recorded in the journal. Where
/// that is full it ends, unless it is forced.
Task<BackfillReport> runBackfill(Session& session, MigrationStore& store, UndoJournal& journal,
                                 BackfillPlan plan, Force force, Steering steering);

/// After an undo, the key no longer counts as filled.
Task<Done> forgetBackfill(MigrationStore& store, const QByteArray& newKey);

} // namespace scoreline::indexes
