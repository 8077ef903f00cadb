#include "models/indexes/reconcile/difference.h"

#include "models/base/values/bytes.h"

#include <QCryptographicHash>

#include <array>

namespace scoreline::indexes {
namespace {

using Kind = DifferenceKind;

Difference differenceOf(Kind kind, const QByteArray& member, std::optional<double> indexScore,
                        const RecordState& state)
{
    return {kind,
            member,
            indexScore,
            state.score ? std::optional(state.score->score) : std::nullopt,
            RecordDigest::of(state),
            state.fieldText ? previewText(*state.fieldText, 60) : state.unknownReason};
}

std::optional<Kind> classifyMember(double indexScore, const RecordState& state, bool hasScoreField)
{
    if (state.presence != Presence::Present) {
        return state.presence == Presence::Missing ? Kind::Orphan : Kind::Unknown;
    }
    if (!state.score) {
        return hasScoreField ? std::optional(Kind::NoScore) : std::nullopt;
    }
    return state.score->agreesWith(indexScore) ? std::nullopt : std::optional(Kind::WrongScore);
}

/// An application may write a record and its member separately, and a read can fall between the two.
Task<QList<Difference>> dropChangedMembers(Session& session, QByteArray index, QList<Difference> differences)
{
    const QList<QByteArray> names = mapped(differences, &Difference::member);
    const QList<std::optional<double>> scores = co_await readScores(session, index, names);
    QList<Difference> unchanged;
    for (qsizetype number = 0; number < differences.size(); ++number) {
        if (scores[number] == differences[number].indexScore) {
            unchanged.append(differences[number]);
        }
    }
    co_return unchanged;
}

} // namespace

QList<DifferenceKind> allDifferenceKinds()
{
    return {Kind::Orphan, Kind::Missing, Kind::WrongScore, Kind::Unknown, Kind::NoScore, Kind::Unmapped};
}

QList<DifferenceKind> repairableKinds()
{
    return {Kind::Orphan, Kind::Missing, Kind::WrongScore};
}

QString differenceName(DifferenceKind kind)
{
    constexpr std::array<const char*, differenceKindCount> names = {"orphan",  "missing",  "wrong_score",
                                                                    "unknown", "no_score", "unmapped"};
    return names.at(static_cast<std::size_t>(kind));
}

QString differenceText(DifferenceKind kind)
{
    const QStringList words{tr("no record"),          tr("not in index"),    tr("wrong score"),
                            tr("no read permission"), tr("no usable field"), tr("outside the mapping")};
    return words[static_cast<qsizetype>(kind)];
}

RecordDigest RecordDigest::of(const RecordState& state)
{
    return {state.source ? QCryptographicHash::hash(*state.source, QCryptographicHash::Sha1).toHex()
                         : QByteArray(),
            state.isString, state.source ? state.source->size() : 0};
}

MatchCounts& MatchCounts::operator+=(const MatchCounts& other)
{
    members += other.members;
    present += other.present;
    unknown += other.unknown;
    compared += other.compared;
    agreeing += other.agreeing;
    tolerance = std::max(tolerance, other.tolerance);
    return *this;
}

Task<CheckResult> checkMembersAgainstRecords(Session& session, IndexRecords records, QList<Member> members)
{
    CheckResult checked{.matches = {.members = members.size()}};
    QList<Member> mapped;
    QList<RecordLocation> places;
    for (const Member& member : std::as_const(members)) {
        if (const std::optional<RecordLocation> place = records.recordOf(member.name)) {
            mapped.append(member);
            places.append(*place);
        } else {
            checked.differences.append({Kind::Unmapped, member.name, member.score});
        }
    }
    const QList<RecordState> states = co_await readRecordStates(session, records, places);
    for (qsizetype index = 0; index < mapped.size(); ++index) {
        const RecordState& state = states[index];
        const Member& member = mapped[index];
        const std::optional<Kind> kind =
            classifyMember(member.score, state, records.scoreField().has_value());
        checked.matches += {.present = state.presence == Presence::Present ? 1 : 0,
                            .unknown = kind == Kind::Unknown ? 1 : 0,
                            .compared = state.score ? 1 : 0,
                            .agreeing = state.score && !kind ? 1 : 0,
                            .tolerance = state.score ? state.score->tolerance : 0};
        if (kind) {
            checked.differences.append(differenceOf(*kind, member.name, member.score, state));
        }
    }
    checked.differences = co_await dropChangedMembers(session, records.index(), checked.differences);
    co_return checked;
}

Task<CheckResult> checkRecordsAgainstIndex(Session& session, IndexRecords records, QList<QByteArray> names)
{
    QList<QByteArray> members;
    for (const QByteArray& name : std::as_const(names)) {
        if (const std::optional<QByteArray> member = records.memberOf(name)) {
            members.append(*member);
        }
    }
    const QList<std::optional<double>> scores = co_await readScores(session, records.index(), members);
    QList<QByteArray> notInIndex;
    QList<RecordLocation> places;
    for (qsizetype index = 0; index < members.size(); ++index) {
        if (!scores[index]) {
            notInIndex.append(members[index]);
            places.append(*records.recordOf(members[index]));
        }
    }
    const QList<RecordState> states = co_await readRecordStates(session, records, places);
    CheckResult checked{.records = members.size()};
    for (qsizetype index = 0; index < notInIndex.size(); ++index) {
        const RecordState& state = states[index];
        const Kind ifPresent = state.score || !records.scoreField() ? Kind::Missing : Kind::NoScore;
        if (state.presence != Presence::Missing) {
            const Kind kind = state.presence == Presence::Unknown ? Kind::Unknown : ifPresent;
            checked.differences.append(differenceOf(kind, notInIndex[index], std::nullopt, state));
        }
    }
    checked.differences = co_await dropChangedMembers(session, records.index(), checked.differences);
    co_return checked;
}

} // namespace scoreline::indexes
