#pragma once

#include "models/keys/record_lens.h"
#include "models/session/safety.h"

namespace scoreline {

enum class SweepAction {
    Delete, ///< Delete each record, then unlist its member.
    Unlist, ///< Only unlist, and leave the records.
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
    /// The ACL rules that the sweep's script needs.
    [[nodiscard]] QString rulesNeeded() const;

    KeyFacts facts;
    SweepAction action = SweepAction::Unlist;
    double cutoff = 0;
    /// True if the cutoff takes members whose time has not come.
    bool isAheadOfNow = false;
    qint64 selected = 0;
    /// The longest-expired members.
    QList<SweepRow> sample;
    /// An estimate from the sample. Nothing if sizes cannot be read.
    std::optional<qint64> recordBytes;
    /// Signs of a mistake. While there are any, the sweep runs only if forced.
    QStringList doubts;
};

/// Fails if more members lie before the cutoff than the preview counted. A sweep would take those in their
/// place.
Task<Done> checkStillCurrent(Session& session, SweepPlan plan);

/// Only reads. The records are found through `facts.pattern.records`.
Task<SweepPlan> previewSweep(Session& session, KeyFacts facts, SweepAction action, Moment cutoff);

} // namespace scoreline
