#pragma once

#include "models/indexes/reconcile/index_records.h"

namespace scoreline::indexes {

enum class DifferenceKind {
    Orphan,     ///< A member without a record.
    Missing,    ///< A record without a member.
    WrongScore, ///< The record's field says another score.
    // The rest is counted apart, and never repaired.
    Unknown,  ///< The record may not be read.
    NoScore,  ///< The record has no such field, or the field holds no number or date.
    Unmapped, ///< The member does not fit the mapping.
};

inline constexpr std::size_t differenceKindCount = 6;

QList<DifferenceKind> allDifferenceKinds();
/// The first three.
QList<DifferenceKind> repairableKinds();
/// The name in JSON: orphan, missing, wrong_score, unknown, no_score, unmapped.
QString differenceName(DifferenceKind kind);
/// "member without a record"
QString differenceWords(DifferenceKind kind);

/// The record as it was seen, so that a write can check it again.
struct Witness {
    static Witness of(const RecordState& state);
    bool operator==(const Witness&) const = default;

    /// The SHA-1 of what the score was read from. Empty if there was nothing.
    QByteArray digest;
    bool isString = false;
    /// How much a write has to read for that.
    qint64 bytes = 0;
};

struct Difference {
    /// Where it lies on the index's axis, if that is known.
    [[nodiscard]] std::optional<double> place() const { return listed ? listed : wanted; }

    DifferenceKind kind = DifferenceKind::Unknown;
    QByteArray member;
    /// The score in the index, and the one that the record gives.
    std::optional<double> listed;
    std::optional<double> wanted;
    Witness witness;
    /// The field's value, or why the record cannot be read. Safe to show.
    QString note;
};

/// What was seen of members' records.
struct MatchCounts {
    MatchCounts& operator+=(const MatchCounts& other);

    qint64 members = 0;
    qint64 present = 0;
    qint64 unknown = 0;
    /// Records that gave a score, and those of them whose member has it.
    qint64 compared = 0;
    qint64 agreeing = 0;
    /// The widest that was used.
    double tolerance = 0;
};

struct Findings {
    MatchCounts matches;
    qint64 records = 0;
    QList<Difference> differences;
};

// Both leave out a difference whose member changed while its record was being read.

/// Looks at each member's record.
Task<Findings> judgeMembers(Session& session, IndexRecords records, QList<Member> members);
/// Looks for each record's member. `names` are keys, or fields of the hash.
Task<Findings> judgeRecords(Session& session, IndexRecords records, QList<QByteArray> names);

} // namespace scoreline::indexes
