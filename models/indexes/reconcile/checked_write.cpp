#include "models/indexes/reconcile/checked_write.h"

#include "models/server/redis/cross_slot.h"

#include <QSet>

namespace scoreline::indexes {
namespace {

bool isOutOfReach(const Session& session, const IndexRecords& records, const QByteArray& key)
{
    return areInDifferentSlots(session.client, key, records.index());
}

QByteArray lookFor(const Difference& difference, const RecordPlace& place)
{
    if (!place.field && difference.kind == DifferenceKind::Orphan) {
        return "key";
    }
    return difference.witness.isString ? "string" : "field";
}

Command repairCommand(const Session& session, const IndexRecords& records, const QList<Difference>& cases)
{
    static const Script script("reconcile/repair");
    const auto text = [](std::optional<double> score) { return score ? scoreText(*score) : QByteArray(); };
    QList<QByteArray> keys{records.index()};
    QList<QByteArray> arguments{cases.first().kind == DifferenceKind::Orphan ? "unlist" : "list"};
    for (const Difference& difference : cases) {
        const RecordPlace place = *records.recordOf(difference.member);
        const bool isChecked = isOutOfReach(session, records, place.key);
        if (!isChecked && keys.last() != place.key) {
            keys.append(place.key);
        }
        arguments << difference.member << text(difference.listed) << text(difference.wanted)
                  << (isChecked ? QByteArray("none") : lookFor(difference, place))
                  << QByteArray::number(keys.size())
                  << place.field.value_or(records.scoreField().value_or(QByteArray()))
                  << difference.witness.digest;
    }
    return {script, keys, arguments};
}

/// The members whose record the script cannot reach, and which has changed.
Task<QSet<QByteArray>> changedOutOfReach(Session& session, IndexRecords records, QList<Difference> cases)
{
    QList<Difference> far;
    QList<RecordPlace> places;
    for (const Difference& difference : std::as_const(cases)) {
        if (const RecordPlace place = *records.recordOf(difference.member);
            isOutOfReach(session, records, place.key)) {
            far.append(difference);
            places.append(place);
        }
    }
    const QList<RecordState> states = co_await readRecordStates(session, records, places);
    QSet<QByteArray> changed;
    for (qsizetype index = 0; index < far.size(); ++index) {
        const Presence seen =
            far[index].kind == DifferenceKind::Orphan ? Presence::Missing : Presence::Present;
        if (states[index].presence != seen || Witness::of(states[index]) != far[index].witness) {
            changed.insert(far[index].member);
        }
    }
    co_return changed;
}

} // namespace

Task<CheckedWrite> writeIfUnchanged(Session& session, IndexRecords records, QList<Difference> cases)
{
    const QSet<QByteArray> changed = co_await changedOutOfReach(session, records, cases);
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
        // CROSSSLOT has shown only now that the script cannot reach the records.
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
    const auto isFar = [&](const char* id) {
        const QByteArray member = QByteArray(mapping.memberPattern()).replace('*', id);
        return isOutOfReach(session, records, mapping.recordOf(member)->key);
    };
    if (isFar("1") || isFar("2")) {
        return tr("On a cluster, a record in another slot is checked just before the write, not within it. A "
                  "change in that one round trip goes unseen.");
    }
    return tr("Each member and record is checked again within the write, and skipped if it has changed.");
}

} // namespace scoreline::indexes
