#pragma once

#include "models/indexes/reconcile/index_records.h"

namespace scoreline::indexes {

enum class DifferenceKind {
    Orphan,     ///< A member without a record.
    Missing,    ///< A record without a member.
    WrongScore, ///< The record's field gives a different score.
    // The rest are counted separately, and never repaired.
    Unknown,  ///< No permission to read the record.
    NoScore,  ///< The record has no such field, or the field holds no number or date.
    Unmapped, ///< The member does not fit the mapping.
};

inline constexpr std::size_t differenceKindCount = 6;

QList<DifferenceKind> allDifferenceKinds();
/// The first three.
QList<DifferenceKind> repairableKinds();
/// The name in JSON: orphan, missing, wrong_score, unknown, no_score, unmapped.
QString differenceName(DifferenceKind kind);
/// "no record"
QString differenceText(DifferenceKind kind);

/// A digest of the record as it was read, so that a write can check that it is unchanged.
struct RecordDigest {
    static RecordDigest of(const RecordState& state);
    bool operator==(const RecordDigest&) const = default;

    /// The SHA-1 of the value that the score was read from. Empty if there was none.
    QByteArray digest;
    bool isString = false;
    /// How many bytes a write has to read for the check.
    qint64 bytes = 0;
};

struct Difference {
    /// Its position on the index's score axis, if known.
    [[nodiscard]] std::optional<double> place() const { return indexScore ? indexScore : recordScore; }

    DifferenceKind kind = DifferenceKind::Unknown;
    QByteArray member;
    /// The score in the index, and the score in the record.
    std::optional<double> indexScore;
    std::optional<double> recordScore;
    RecordDigest recordDigest;
    /// The field's value, or why the record cannot be read. Safe to display.
    QString note;
};

/// How well members match their records.
struct MatchCounts {
    MatchCounts& operator+=(const MatchCounts& other);

    qint64 members = 0;
    qint64 present = 0;
    qint64 unknown = 0;
    /// Records that have a score, and how many of those match their member's score.
    qint64 compared = 0;
    qint64 agreeing = 0;
    /// The largest tolerance used.
    double tolerance = 0;
};

struct CheckResult {
    MatchCounts matches;
    qint64 records = 0;
    QList<Difference> differences;
};

// Both omit a difference if its member changed while the record was being read.

/// Checks each member's record.
Task<CheckResult> checkMembersAgainstRecords(Session& session, IndexRecords records, QList<Member> members);
/// Checks that each record has a member. `names` are keys, or fields of the hash.
Task<CheckResult> checkRecordsAgainstIndex(Session& session, IndexRecords records, QList<QByteArray> names);

} // namespace scoreline::indexes
