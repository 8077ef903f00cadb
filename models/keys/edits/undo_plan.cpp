// The part of change_plan.h that plans an undo.

#include "models/base/values/bytes.h"
#include "models/base/values/number_text.h"
#include "models/base/values/time_text.h"
#include "models/keys/edits/change_plan.h"
#include "models/server/session/server_fingerprint.h"

#include <QBitArray>

namespace scoreline::inline keys {
namespace {

using Kind = RecordedChange::Kind;

/// As in lua/edit/expiry.lua.
constexpr std::chrono::seconds expiryTolerance{2};

QString otherChangesRemedy()
{
    return tr("Nothing was written. To undo an earlier change, choose it from the list of changes.");
}

Result<RecordedChange> changeToUndo(const QList<RecordedChange>& changes, std::optional<qint64> id)
{
    const auto found = std::ranges::find_if(
        changes, [&](const RecordedChange& change) { return id ? change.id == *id : !change.isUndone; });
    if (found == changes.end()) {
        return fail(
            ErrorKind::BadInput,
            id ? tr("The undo journal has no change %1 for this server.").arg(*id)
               : tr("There is no change to undo on this server."),
            tr("The undo journal keeps the latest %1 of changes.").arg(byteSizeText(maxJournalBytes)));
    }
    const QString name = tr("Change %1, \"%2\" in %3,")
                             .arg(QString::number(found->id), found->summary, previewText(found->key, 60));
    if (!found->isUndoable) {
        return fail(ErrorKind::BadInput, tr("%1 is not in the undo journal and cannot be undone.").arg(name),
                    otherChangesRemedy());
    }
    if (found->isRunning) {
        return fail(ErrorKind::Conflict, tr("%1 is still running.").arg(name),
                    tr("Nothing was written. Stop it or let it finish, then undo it."));
    }
    if (found->isUndone && !found->wasSkipped) {
        return fail(ErrorKind::BadInput, tr("Change %1 has been undone already.").arg(found->id),
                    tr("Choose another."));
    }
    return *found;
}

/// The later changes to the same key that have not been undone.
QList<qint64> changesAfter(const RecordedChange& change, const QList<RecordedChange>& changes)
{
    const ServerFingerprint server = ServerFingerprint::fromText(change.fingerprint);
    QList<qint64> ids;
    for (const RecordedChange& other : changes) {
        if (other.id > change.id && other.key == change.key && (!other.isUndone || other.wasSkipped) &&
            !isAnotherServer(server, ServerFingerprint::fromText(other.fingerprint))) {
            ids.append(other.id);
        }
    }
    return ids;
}

/// `ttlEnd` is when the TTL that is to be undone runs out.
Result<Done> checkKeyStillExists(const QByteArray& key, std::optional<Instant> ttlEnd, bool exists)
{
    const QString name = previewText(key);
    if (!exists) {
        const bool hasExpired = ttlEnd && *ttlEnd <= localNow() + expiryTolerance;
        return fail(ErrorKind::Conflict,
                    hasExpired ? tr("%1 has expired, and Undo cannot bring its members back.").arg(name)
                               : tr("%1 no longer exists, and Undo cannot bring its members back.").arg(name),
                    otherChangesRemedy());
    }
    if (ttlEnd && *ttlEnd <= localNow()) {
        return fail(ErrorKind::Conflict,
                    tr("The TTL ended %1 ago. Unless it was changed in time, %2 expired then and has been "
                       "recreated, and Undo cannot bring its members back.")
                        .arg(durationText(localNow() - *ttlEnd), name),
                    otherChangesRemedy());
    }
    return Done{};
}

Task<ChangePlan> planExpiryUndo(Session& session, ChangePlan plan)
{
    const Result<std::optional<Instant>> present = co_await attempt(readExpiry(session, plan.key));
    if (!present && present.error().kind != ErrorKind::Conflict) {
        co_return fail(present.error());
    }
    co_await checkKeyStillExists(plan.key, plan.expiryBefore, present.has_value());
    const bool isUnchanged =
        present->has_value() == plan.expiryBefore.has_value() &&
        (!*present || std::chrono::abs(**present - *plan.expiryBefore) <= expiryTolerance);
    if (!isUnchanged || (plan.expiryAfter && *plan.expiryAfter <= localNow())) {
        plan.expiryBefore = plan.expiryAfter = std::nullopt;
        plan.counts.skipped = 1;
    } else {
        plan.counts.updated = 1;
        plan.summary +=
            plan.expiryAfter
                ? tr(", so that the key expires in %1").arg(durationText(*plan.expiryAfter - localNow()))
                : tr(", so that the key has no TTL");
    }
    co_return plan;
}

/// The reverse of those edits whose members are still as the change left them.
Task<QList<MemberEdit>> reversible(Session& session, QByteArray key, QList<NumberedEdit> recorded,
                                   QBitArray changedLater)
{
    QList<MemberEdit> edits;
    // A member that came back while a range was removed is recorded twice. Its later edit counts.
    QSet<QByteArray> seen;
    for (const auto& [number, edit] : std::as_const(recorded)) {
        if (!changedLater.testBit(number) && !seen.contains(edit.member)) {
            seen.insert(edit.member);
            edits.append(edit.reversed());
        }
    }
    const QList<MemberEdit> present = co_await withCurrentScores(session, key, edits);
    QList<MemberEdit> unchanged;
    for (qsizetype index = 0; index < edits.size(); ++index) {
        if (present[index] == edits[index]) {
            unchanged.append(edits[index]);
        }
    }
    co_return unchanged;
}

Task<ChangePlan> planMembersUndo(Session& session, UndoJournal& journal, ChangePlan plan, QList<qint64> later)
{
    const QBitArray changedLater = co_await journal.editsSharedWith(*plan.undoes, later);
    qint64 total = 0;
    QList<NumberedEdit> recorded = co_await journal.editsOf(*plan.undoes);
    while (!recorded.isEmpty()) {
        total += recorded.size();
        const QList<MemberEdit> edits = co_await reversible(session, plan.key, recorded, changedLater);
        if (plan.kind == Kind::Atomic) {
            plan.add(edits);
        } else {
            co_await plan.addBatch(edits);
        }
        recorded = co_await journal.editsOf(*plan.undoes, recorded.last().number);
    }
    if (plan.kind == Kind::Atomic && plan.edits.size() < total) {
        plan.edits.clear();
        plan.counts = {};
    }
    plan.counts.skipped = total - plan.counts.changed();
    co_return plan;
}

} // namespace

Task<RecordedChange> findChangeToUndo(UndoJournal& journal, std::optional<qint64> id)
{
    const QList<RecordedChange> changes = co_await journal.changes();
    co_return changeToUndo(changes, id);
}

Task<QStringList> warningsAboutServer(Session& session, RecordedChange change)
{
    const ServerFingerprint server = co_await readFingerprint(session);
    QStringList warnings;
    if (isAnotherServer(ServerFingerprint::fromText(change.fingerprint), server)) {
        warnings << tr("Change %1 was made on a different server from the one now at %2.")
                        .arg(QString::number(change.id), session.client.endpoint().address());
    }
    co_return warnings;
}

Task<ChangePlan> planUndo(Session& session, UndoJournal& journal, std::optional<qint64> id)
{
    const QList<RecordedChange> changes = co_await journal.changes();
    const RecordedChange change = co_await changeToUndo(changes, id);
    ChangePlan plan{.key = change.key,
                    .kind = change.kind,
                    .summary = tr("Undo \"%1\"").arg(change.summary),
                    .expiryBefore = change.expiryAfter,
                    .expiryAfter = change.expiryBefore,
                    .undoes = change.id};
    if (change.kind == Kind::Jobs || change.kind == Kind::LimiterReset) {
        co_return fail(ErrorKind::Conflict, tr("The latest change is now another one."),
                       otherChangesRemedy());
    }
    plan.warnings = co_await warningsAboutServer(session, change);
    if (change.kind == Kind::Expiry) {
        const Result<ChangePlan> planned = co_await attempt(planExpiryUndo(session, plan));
        // If this is a different server, a missing key proves nothing: report the server instead.
        if (!planned && planned.error().kind == ErrorKind::Conflict) {
            co_await stopOnWarnings(plan.warnings, Force::No);
        }
        co_return planned;
    }
    if (change.expiryBefore && *change.expiryBefore <= localNow()) {
        plan.expiryAfter.reset();
        plan.warnings.append(
            tr("The key's TTL would have expired by now. If this recreates the key, it will have no TTL."));
    }
    co_return co_await planMembersUndo(session, journal, plan, changesAfter(change, changes));
}

} // namespace scoreline::inline keys
