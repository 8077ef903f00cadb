#pragma once

#include "models/base/async/batch_work.h"
#include "models/indexes/archive/entry_ledger.h"
#include "models/indexes/archive/restore_log.h"
#include "models/keys/facts/record_lens.h"

namespace scoreline::indexes {

inline constexpr qint64 restoreBatchSize = 500;

/// Whether the entries that an earlier restore put back are restored once more, as after a flush.
enum class RestoreAgain { No, Yes };

struct RestoreRow {
    /// "hash", "none"
    [[nodiscard]] QString recordText() const;

    Member member;
    QByteArray type;
    /// "restore", "leave: the record exists"
    QString fate;
};

/// What an archive holds. The file stays open, and runRestore() reads no further than the preview did.
struct RestorePlan {
    /// What it holds, as sentences.
    [[nodiscard]] QString contentText() const;
    /// What the user should know, as sentences. None of it stops a restore.
    [[nodiscard]] QStringList warnings() const;
    /// The ACL rules that restoring these records needs.
    [[nodiscard]] QString rulesNeeded() const;

    QString path;
    RestoreAgain again = RestoreAgain::No;
    /// Of the server that the preview saw.
    ServerFingerprint fingerprint;
    /// Whole entries, with those that a later one replaces.
    qint64 entries = 0;
    qint64 records = 0;
    /// Records whose expiry has passed.
    qint64 expired = 0;
    /// Entries that an earlier restore has put back on this server.
    qint64 restoredBefore = 0;
    qint64 damaged = 0;
    /// The first few.
    QList<qint64> damagedLines;
    QList<QByteArray> indexes;
    QList<QByteArray> types;
    /// The addresses of the first few other servers that entries came from. This server's can be among them.
    QStringList otherServers;
    bool hasEntriesFromHere = false;
    /// When the last entry was written.
    std::optional<Instant> lastArchived;
    /// The first entries.
    QList<RestoreRow> sample;
    /// While there are any, the restore runs only if forced.
    QStringList doubts;

    std::shared_ptr<ArchiveReader> reader;
    std::shared_ptr<EntryLedger> ledger;
    /// Null if its file cannot be used, which is one of the doubts.
    std::shared_ptr<RestoreLog> log;
};

/// Only reads: the whole file, in parts, and the server for a sample. If it is stopped, it fails.
Task<RestorePlan> previewRestore(Session& session, QString path, Steering steering = {},
                                 RestoreAgain again = RestoreAgain::No);

/// Goes back to the archive's first entry.
Task<Done> rewindArchive(const RestorePlan& plan);
Task<ArchivePart> readArchivePart(const RestorePlan& plan, qint64 mostEntries);
/// A part's entries, with all that is known about them.
Task<QList<RankedEntry>> rankEntries(RestorePlan plan, ArchivePart part);

} // namespace scoreline::indexes
