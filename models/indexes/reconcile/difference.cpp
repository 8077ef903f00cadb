#include "models/indexes/reconcile/difference.h"

#include "models/base/values/bytes.h"

#include <QCryptographicHash>

#include <array>

namespace scoreline::indexes {
namespace {

using Kind = DifferenceKind;

Difference differenceOf(Kind kind, const QByteArray& member, std::optional<double> listed,
                        const RecordState& state)
{
    return {kind,
            member,
            listed,
            state.score ? std::optional(state.score->score) : std::nullopt,
            Witness::of(state),
            state.fieldText ? previewText(*state.fieldText, 60) : state.obstacle};
}

std::optional<Kind> judgeListed(double listed, const RecordState& state, bool hasScoreField)
{
    if (state.presence != Presence::Present) {
        return state.presence == Presence::Missing ? Kind::Orphan : Kind::Unknown;
    }
    if (!state.score) {
        return hasScoreField ? std::optional(Kind::NoScore) : std::nullopt;
    }
    return state.score->agreesWith(listed) ? std::nullopt : std::optional(Kind::WrongScore);
}

/// An application writes a record and its member one after the other, and a look can fall between the two.
Task<QList<Difference>> stillStanding(Session& session, QByteArray index, QList<Difference> differences)
{
    QList<QByteArray> names;
    for (const Difference& difference : std::as_const(differences)) {
        names.append(difference.member);
    }
    const QList<std::optional<double>> scores = co_await readScores(session, index, names);
    QList<Difference> standing;
    for (qsizetype number = 0; number < differences.size(); ++number) {
        if (scores[number] == differences[number].listed) {
            standing.append(differences[number]);
        }
    }
    co_return standing;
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

QString differenceWords(DifferenceKind kind)
{
    const QStringList words{tr("no record"),           tr("not listed"),      tr("wrong score"),
                            tr("not allowed to look"), tr("no usable field"), tr("outside the mapping")};
    return words[static_cast<qsizetype>(kind)];
}

Witness Witness::of(const RecordState& state)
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

Task<Findings> judgeMembers(Session& session, IndexRecords records, QList<Member> members)
{
    Findings findings{.matches = {.members = members.size()}};
    QList<Member> mapped;
    QList<RecordPlace> places;
    for (const Member& member : std::as_const(members)) {
        if (const std::optional<RecordPlace> place = records.recordOf(member.name)) {
            mapped.append(member);
            places.append(*place);
        } else {
            findings.differences.append({Kind::Unmapped, member.name, member.score});
        }
    }
    const QList<RecordState> states = co_await readRecordStates(session, records, places);
    for (qsizetype index = 0; index < mapped.size(); ++index) {
        const RecordState& state = states[index];
        const Member& member = mapped[index];
        const std::optional<Kind> kind = judgeListed(member.score, state, records.scoreField().has_value());
        findings.matches += {.present = state.presence == Presence::Present ? 1 : 0,
                             .unknown = kind == Kind::Unknown ? 1 : 0,
                             .compared = state.score ? 1 : 0,
                             .agreeing = state.score && !kind ? 1 : 0,
                             .tolerance = state.score ? state.score->tolerance : 0};
        if (kind) {
            findings.differences.append(differenceOf(*kind, member.name, member.score, state));
        }
    }
    findings.differences = co_await stillStanding(session, records.index(), findings.differences);
    co_return findings;
}

Task<Findings> judgeRecords(Session& session, IndexRecords records, QList<QByteArray> names)
{
    QList<QByteArray> members;
    for (const QByteArray& name : std::as_const(names)) {
        if (const std::optional<QByteArray> member = records.memberOf(name)) {
            members.append(*member);
        }
    }
    const QList<std::optional<double>> scores = co_await readScores(session, records.index(), members);
    QList<QByteArray> unlisted;
    QList<RecordPlace> places;
    for (qsizetype index = 0; index < members.size(); ++index) {
        if (!scores[index]) {
            unlisted.append(members[index]);
            places.append(*records.recordOf(members[index]));
        }
    }
    const QList<RecordState> states = co_await readRecordStates(session, records, places);
    Findings findings{.records = members.size()};
    for (qsizetype index = 0; index < unlisted.size(); ++index) {
        const RecordState& state = states[index];
        const Kind ifPresent = state.score || !records.scoreField() ? Kind::Missing : Kind::NoScore;
        if (state.presence != Presence::Missing) {
            const Kind kind = state.presence == Presence::Unknown ? Kind::Unknown : ifPresent;
            findings.differences.append(differenceOf(kind, unlisted[index], std::nullopt, state));
        }
    }
    findings.differences = co_await stillStanding(session, records.index(), findings.differences);
    co_return findings;
}

} // namespace scoreline::indexes
