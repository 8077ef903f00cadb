#pragma once

#include "models/base/async/batch_work.h"
#include "models/indexes/archive/latest_entry_store.h"
#include "models/indexes/archive/restore_log.h"
#include "models/keys/facts/record_reader.h"

namespace scoreline::indexes {

inline constexpr qint64 restoreBatchSize = 500;

/// Whether to restore entries that an earlier restore already wrote, for example after a flush.
enum class RestoreAgain { No, Yes };

enum class RestoreOutcome {
    Superseded,
    RestoredBefore,
    Denied,
    RecordExists,
    AddToIndex,
    AlreadyInIndex,
    Expired,
    RestoreAndAdd,
    RestoreKeepingScore,
};

struct RestoreRow {
    /// "hash", "none"
    [[nodiscard]] QString recordText() const;
    [[nodiscard]] QString outcomeText() const;

    Member member;
    QByteArray type;
    RestoreOutcome outcome = RestoreOutcome::RestoreAndAdd;
};

/// What an archive contains. The file stays open, and runRestore() reads no further than the preview did.
struct RestorePlan {
    /// The contents, as sentences.
    [[nodiscard]] QString contentText() const;
    /// Sentences about damaged lines, which do not stop a restore.
    [[nodiscard]] QStringList damageNotes() const;
    /// The ACL rules that restoring these records needs.
    [[nodiscard]] QString rulesNeeded() const;

    QString path;
    RestoreAgain again = RestoreAgain::No;
    /// Identifies the server that was previewed.
    ServerFingerprint fingerprint;
    /// Intact entries, including those that a later one replaces.
    qint64 entries = 0;
    qint64 records = 0;
    /// Records that have expired.
    qint64 expired = 0;
    /// Entries that an earlier restore wrote to this server.
    qint64 restoredBefore = 0;
    qint64 damaged = 0;
    /// The first few.
    QList<qint64> damagedLines;
    QList<QByteArray> indexes;
    QList<QByteArray> types;
    /// Addresses of the first few other servers that entries came from. One may equal this server's address.
    QStringList otherServers;
    bool hasEntriesFromHere = false;
    /// When the last entry was written.
    std::optional<Instant> lastArchived;
    /// The first entries.
    QList<RestoreRow> sample;
    /// If there are any, the restore runs only when forced.
    QStringList warnings;

    std::shared_ptr<ArchiveReader> reader;
    std::shared_ptr<LatestEntryStore> latestEntries;
    /// nullptr if its file cannot be used, which raises a safety warning.
    std::shared_ptr<RestoreLog> log;
};

/// Read-only: reads the whole file in parts, and checks a sample on the server. Fails if it is stopped.
Task<RestorePlan> previewRestore(Session& session, QString path, ProgressControl control = {},
                                 RestoreAgain again = RestoreAgain::No);

/// Goes back to the archive's first entry.
Task<Done> rewindArchive(const RestorePlan& plan);
Task<ArchivePart> readArchivePart(const RestorePlan& plan, qint64 maxEntries);
/// A part's entries, with their flags from LatestEntryStore and RestoreLog.
Task<QList<RankedEntry>> rankEntries(RestorePlan plan, ArchivePart part);

} // namespace scoreline::indexes
