#pragma once

#include "models/keys/facts/record_lens.h"
#include "models/keys/facts/safety.h"
#include "models/server/session/server_fingerprint.h"

namespace scoreline::indexes {

inline constexpr qint64 sweepBatchSize = 500;

enum class SweepAction {
    Delete,  ///< Delete each record, then unlist its member.
    Unlist,  ///< Only unlist, and leave the records.
    Archive, ///< Write each record to a file, then delete it and unlist its member.
};

struct SweepRow {
    Member member;
    /// Nothing if there is no mapping, or the member does not fit it.
    std::optional<RecordPlace> place;
    RecordSummary record;
};

/// What a sweep would do. The cutoff is fixed here, and runSweep() does no more than this.
struct SweepPlan {
    /// "hash, 412 B", "already gone"
    [[nodiscard]] QString recordText(const SweepRow& row) const;
    /// "delete, then unlist", "keep"
    [[nodiscard]] QString fateOf(const SweepRow& row) const;
    /// The record that the sweep would delete for this member. Never the index itself.
    [[nodiscard]] std::optional<RecordPlace> recordOf(const QByteArray& member) const;
    /// How many of the sample's records are in this state.
    [[nodiscard]] qint64 sampledWith(Presence presence) const;
    /// True if the sweep would leave this member listed.
    [[nodiscard]] bool keeps(const SweepRow& row) const;
    /// The ACL rules that the sweep needs, for the types of record in the sample.
    [[nodiscard]] QString rulesNeeded() const;
    [[nodiscard]] bool deletes() const { return action != SweepAction::Unlist; }
    /// The most members in one batch.
    [[nodiscard]] qint64 batchSize() const;
    /// Of records and index together. Nothing if sizes cannot be read.
    [[nodiscard]] std::optional<qint64> bytesFreed() const;
    /// What is not atomic across a cluster's slots, as sentences. Empty if all of it is.
    [[nodiscard]] QString slotsText() const;

    KeyFacts facts;
    /// The server that was previewed.
    ServerFingerprint server;
    SweepAction action = SweepAction::Unlist;
    /// The file for SweepAction::Archive. Set it before the sweep runs.
    QString archivePath;
    double cutoff = 0;
    /// Nothing if the cutoff is no time, or the clock stands still.
    std::optional<Duration> cutoffFromNow;
    /// True if the cutoff takes members whose time has not come.
    bool isAheadOfNow = false;
    qint64 selected = 0;
    /// The longest-expired members, and then others at even steps up to the cutoff.
    QList<SweepRow> sample;
    /// An estimate from the sample. Nothing if sizes cannot be read.
    std::optional<qint64> recordBytes;
    /// The selected members' share of the index's memory.
    std::optional<qint64> indexBytes;
    /// Why sizes cannot be read, if so.
    QString memoryObstacle;
    /// True if sampled records lie in other slots of a cluster than the index.
    bool crossesSlots = false;
    /// Signs of a mistake. While there are any, the sweep runs only if forced.
    QStringList doubts;
};

/// Fails if the address leads to another server than the one that was previewed.
Result<Done> checkSameServer(const SweepPlan& plan, const ServerFingerprint& now);

/// The same, and if more members lie before the cutoff than the preview counted. A sweep would take those in
/// their place.
Task<Done> checkStillCurrent(Session& session, SweepPlan plan);

/// Those of the plan's rules that the user lacks. Nothing if the server cannot tell. It runs a script that
/// writes nothing, which a read-only connection refuses all the same.
Task<std::optional<QStringList>> findDeniedRules(Session& session, SweepPlan plan);

/// Only reads. The records are found through `facts.pattern.records`.
Task<SweepPlan> previewSweep(Session& session, KeyFacts facts, SweepAction action, Moment cutoff);

} // namespace scoreline::indexes
