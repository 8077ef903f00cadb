#include "models/indexes/reconcile/recorded_write.h"

namespace scoreline::indexes {
namespace {

Task<qint64> countWithRecords(Session& session, IndexRecords records, QList<QByteArray> members)
{
    const QList<RecordLocation> places =
        mapped(members, [&](const QByteArray& member) { return *records.recordOf(member); });
    const QList<RecordState> states = co_await readRecordStates(session, records, places);
    co_return states.size() - std::ranges::count(states, Presence::Missing, &RecordState::presence);
}

} // namespace

QList<MemberEdit> editsOf(const QList<Difference>& cases)
{
    return mapped(cases, [](const Difference& difference) {
        return MemberEdit{difference.member, difference.indexScore, difference.recordScore};
    });
}

QList<Difference> takeCases(QList<Difference>& cases, qsizetype maximum)
{
    return takeBatch(cases, std::min(maximum, repairBatchSize), [](const Difference& difference) {
        return difference.member.size() + difference.recordDigest.bytes;
    });
}

Task<CheckedWrite> writeAndSettle(Session& session, RunningChange& change, IndexRecords records,
                                  QList<Difference> cases)
{
    const Result<CheckedWrite> written = co_await attempt(writeIfUnchanged(session, records, cases));
    if (written || written.error().kind != ErrorKind::UnknownOutcome) {
        const QList<MemberEdit> made = written ? editsOf(written->made) : QList<MemberEdit>();
        co_await change.settle(made);
    }
    co_return written;
}

WrittenMembers writtenMembersOf(Session& session, const IndexRecords& records)
{
    const IndexRecords withoutScores(records.facts(), records.mapping(), std::nullopt);
    return {session, records.index(), [&session, withoutScores](const QList<QByteArray>& absent) {
                return countWithRecords(session, withoutScores, absent);
            }};
}

} // namespace scoreline::indexes
