#pragma once

#include "models/keys/facts/record_reader.h"
#include "models/keys/facts/safety.h"
#include "models/server/session/server_fingerprint.h"

namespace scoreline::indexes {

inline constexpr qint64 sweepBatchSize = 500;

enum class SweepAction {
    Delete,          ///< Delete each record, then remove its member.
    RemoveFromIndex, ///< Only remove the members, and keep the records.
    Archive,         ///< Write each record to a file, then delete it and remove its member.
};

/// What a sweep would do with one member.
enum class SweepOutcome {
    Remove,
    RemoveButKeepRecord,
    DeleteAndRemove,
    ArchiveAndRemove,
    Keep,
    KeepNotArchivable,
    KeepNotCopyable,
    KeepIfTooLarge
};

struct SweepRow {
    Member member;
    /// nullopt if there is no mapping, or the member does not match it.
    std::optional<RecordLocation> place;
    RecordSummary record;
};

/// What a sweep would do. The cutoff is fixed here, and runSweep() does no more than this.
struct SweepPlan {
    /// "hash, 412 B", "already gone"
    [[nodiscard]] QString recordText(const SweepRow& row) const;
    [[nodiscard]] SweepOutcome outcomeOf(const SweepRow& row) const;
    [[nodiscard]] QString outcomeTextOf(const SweepRow& row) const;
    /// The record that the sweep would delete for this member. Never the index itself.
    [[nodiscard]] std::optional<RecordLocation> recordOf(const QByteArray& member) const;
    /// How many of the sample's records are in this state.
    [[nodiscard]] qint64 sampledWith(Presence presence) const;
    /// True if the sweep would leave this member in the index.
    [[nodiscard]] bool keeps(const SweepRow& row) const;
    /// The ACL rules that the sweep needs, for the types of record in the sample.
    [[nodiscard]] QString rulesNeeded() const;
    [[nodiscard]] bool deletes() const { return action != SweepAction::RemoveFromIndex; }
    /// The maximum number of members in one batch.
    [[nodiscard]] qint64 batchSize() const;
    /// Records and index combined. nullopt if sizes cannot be read.
    [[nodiscard]] std::optional<qint64> bytesFreed() const;
    /// What is not atomic across a cluster's slots, as sentences. Empty if all of it is.
    [[nodiscard]] QString slotsText() const;

    KeyFacts facts;
    /// The server that was previewed.
    ServerFingerprint server;
    SweepAction action = SweepAction::RemoveFromIndex;
    /// The file for SweepAction::Archive. Set it before the sweep runs.
    QString archivePath;
    double cutoff = 0;
    /// nullopt if the cutoff is not a time, or the clock is manual.
    std::optional<Duration> cutoffFromNow;
    /// True if the cutoff is in the future.
    bool isCutoffInFuture = false;
    qint64 selected = 0;
    /// The oldest members, followed by evenly spaced ones up to the cutoff.
    QList<SweepRow> sample;
    /// An estimate from the sample. nullopt if sizes cannot be read.
    std::optional<qint64> recordBytes;
    /// The selected members' share of the index's memory.
    std::optional<qint64> indexBytes;
    /// Why sizes cannot be read, if so.
    QString memoryUnknownReason;
    /// True if sampled records are in other cluster slots than the index.
    bool crossesSlots = false;
    /// If there are any, the sweep runs only when forced.
    QStringList warnings;
    /// The one of them that says that few members have a record. Its counts differ from run to run.
    std::optional<QString> mappingWarning;
};

/// Fails if the address now points to a different server than the one previewed.
Result<Done> checkSameServer(const SweepPlan& plan, const ServerFingerprint& now);

/// Also fails if more members are below the cutoff than the preview counted, because the sweep would
/// remove those instead of the previewed ones.
Task<Done> checkStillCurrent(Session& session, SweepPlan plan);

/// The plan's ACL rules that the user lacks, or nullopt if the server cannot report them. Its script
/// writes nothing, but is still rejected on a read-only connection.
Task<std::optional<QStringList>> findDeniedRules(Session& session, SweepPlan plan);

/// Read-only. The records are found through `facts.pattern.records`.
Task<SweepPlan> previewSweep(Session& session, KeyFacts facts, SweepAction action, Moment cutoff);

} // namespace scoreline::indexes
