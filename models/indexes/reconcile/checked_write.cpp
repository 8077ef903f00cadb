#include "models/indexes/reconcile/checked_write.h"

#include "models/server/redis/cross_slot.h"

namespace scoreline::indexes {
namespace {

bool isCrossSlot(const Session& session, const IndexRecords& records, const QByteArray& key)
{
    return areInDifferentSlots(session.client, key, records.index());
}

QByteArray recheckModeOf(const Difference& difference, const RecordLocation& place)
{
    if (!place.field && difference.kind == DifferenceKind::Orphan) {
        return "key";
    }
    return difference.recordDigest.isString ? "string" : "field";
}

Command repairCommand(const Session& session, const IndexRecords& records, const QList<Difference>& cases)
{
    static const Script script("reconcile/repair");
    const auto text = [](std::optional<double> score) { return score ? scoreText(*score) : QByteArray(); };
    QList<QByteArray> keys{records.index()};
    QList<QByteArray> arguments{cases.first().kind == DifferenceKind::Orphan ? "unlist" : "list"};
    for (const Difference& difference : cases) {
        const RecordLocation place = *records.recordOf(difference.member);
        const bool isChecked = isCrossSlot(session, records, place.key);
        if (!isChecked && keys.last() != place.key) {
            keys.append(place.key);
        }
        arguments << difference.member << text(difference.indexScore) << text(difference.recordScore)
                  << (isChecked ? QByteArray("none") : recheckModeOf(difference, place))
                  << QByteArray::number(keys.size())
                  << place.field.value_or(records.scoreField().value_or(QByteArray()))
                  << difference.recordDigest.digest;
    }
    return {script, keys, arguments};
}

/// The members whose record is in another slot and has changed.
Task<QSet<QByteArray>> changedCrossSlot(Session& session, IndexRecords records, QList<Difference> cases)
{
    QList<Difference> crossSlot;
    QList<RecordLocation> places;
    for (const Difference& difference : std::as_const(cases)) {
        if (const RecordLocation place = *records.recordOf(difference.member);
            isCrossSlot(session, records, place.key)) {
            crossSlot.append(difference);
            places.append(place);
        }
    }
    const QList<RecordState> states = co_await readRecordStates(session, records, places);
    QSet<QByteArray> changed;
    for (qsizetype index = 0; index < crossSlot.size(); ++index) {
        const Presence seen =
            crossSlot[index].kind == DifferenceKind::Orphan ? Presence::Missing : Presence::Present;
        if (states[index].presence != seen ||
            RecordDigest::of(states[index]) != crossSlot[index].recordDigest) {
            changed.insert(crossSlot[index].member);
        }
    }
    co_return changed;
}

} // namespace

Task<CheckedWrite> writeIfUnchanged(Session& session, IndexRecords records, QList<Difference> cases)
{
    const QSet<QByteArray> changed = co_await changedCrossSlot(session, records, cases);
    CheckedWrite write;
    for (const Difference& difference : std::as_const(cases)) {
        (changed.contains(difference.member) ? write.skipped : write.made).append(difference);
    }
    if (write.made.isEmpty()) {
        co_return write;
    }
    const Command repair = repairCommand(session, records, write.made);
    const Result<Reply> reply = co_await attempt(session.client.call(repair));
    if (!reply && reply.error().kind == ErrorKind::ServerRefused &&
        repairCommand(session, records, write.made).keys() != repair.keys()) {
        // CROSSSLOT has just revealed that the script cannot access the records.
        co_return co_await writeIfUnchanged(session, records, cases);
    }
    const Reply conflicts = co_await reply;
    for (qsizetype index = conflicts.size() - 1; index >= 0; --index) {
        if (const qint64 place = conflicts.at(index).integer - 1; place >= 0 && place < write.made.size()) {
            write.skipped.append(write.made.takeAt(place));
        }
    }
    co_return write;
}

QString recheckNote(const Session& session, const IndexRecords& records)
{
    const RecordMapping& mapping = records.mapping();
    // Two different members share a slot only through a hash tag in the pattern.
    const auto isInOtherSlot = [&](const char* id) {
        const QByteArray member = QByteArray(mapping.memberPattern()).replace('*', id);
        return isCrossSlot(session, records, mapping.recordOf(member)->key);
    };
    if (isInOtherSlot("1") || isInOtherSlot("2")) {
        return tr("On a cluster, a record in another slot is checked just before the write, not atomically "
                  "with it. A change during that one round trip is not detected.");
    }
    return tr(
        "Each member and record is checked again atomically with the write, and skipped if it has changed.");
}

} // namespace scoreline::indexes
