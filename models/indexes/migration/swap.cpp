#include "models/indexes/migration/swap.h"

#include "models/base/values/bytes.h"
#include "models/base/values/number_text.h"
#include "models/base/values/time_text.h"
#include "models/indexes/key_versions.h"
#include "models/indexes/migration/free_name.h"
#include "models/indexes/reconcile/repair.h"
#include "models/server/redis/key_slots.h"

namespace scoreline::indexes {
namespace {

constexpr int noteFormat = 1;
constexpr qint64 maxPercentLost = 1;
constexpr qint64 maxPercentMoved = 10;
/// How much further the new key may fall behind between the preview and the swap: 1%, and at least this.
constexpr qint64 minSlack = 20;
constexpr int idBytes = 12;

QString whenText(Instant time)
{
    return dateTimeText(time).chopped(4) + u' ' + zoneText(time);
}

QStringList warningsAboutDifference(const Comparison& comparison)
{
    const qint64 old = comparison.seenInFirst();
    QStringList warnings;
    if (comparison.onlyFirst * 100 > old * maxPercentLost) {
        warnings.append(tr("The new key lacks %1 of the old key's %2.")
                            .arg(countText(comparison.onlyFirst), membersText(old)));
    }
    if (comparison.onlySecond > old) {
        warnings.append(
            tr("The new key has %1 that the old key lacks.").arg(membersText(comparison.onlySecond)));
    }
    // Different scores are expected in a new ranking, but not in a new time index.
    if (comparison.first.codec != comparison.second.codec) {
        warnings.append(
            tr("The old key's scores are %1 and the new key's are %2, so every reader and writer must switch "
               "units at the same moment.")
                .arg(unitText(comparison.first.codec.unit()), unitText(comparison.second.codec.unit())));
    } else if (comparison.first.codec.hasDates() && comparison.differentScore * 100 > old * maxPercentMoved) {
        warnings.append(tr("%1 of %2 have a different time in the new key.")
                            .arg(countText(comparison.differentScore), membersText(old)));
    }
    return warnings;
}

Task<QStringList> remarksAboutExpiry(Session& session, QByteArray live, QByteArray incoming)
{
    const QList<Command> reads{Command("PTTL", live), Command("PTTL", incoming)};
    const QList<Reply> ttls = co_await session.client.callAll(reads);
    QStringList remarks;
    if (ttls[0].integer >= 0) {
        remarks.append(tr("%1 keeps its TTL and expires in %2. The kept set has none.")
                           .arg(previewText(live), durationText(std::chrono::milliseconds(ttls[0].integer))));
    }
    if (ttls[1].integer >= 0) {
        remarks.append(tr("The TTL of %1 is dropped.").arg(previewText(incoming)));
    }
    co_return remarks;
}

SwapPlan doneAlready(const QByteArray& key, const SwapMarker& note)
{
    const QString remark = note.kind == SwapKind::Cutover ? tr("%1 was cut over at %2 already.")
                                                          : tr("%1 was rolled back at %2 already.");
    return {.kind = note.kind,
            .key = key,
            .incoming = note.incoming,
            .keptAs = note.keptAs,
            .isDone = true,
            .note = note,
            .remarks = {remark.arg(previewText(key), whenText(note.time))}};
}

QString writtenSince(const SwapMarker& note, const KeyFacts& live,
                     const std::optional<Comparison>& comparison)
{
    QString text = tr("Since the cutover at %1, the key has gone from %2 to %3.")
                       .arg(whenText(note.time), countText(note.members),
                            membersText(comparison ? comparison->seenInFirst() : live.members));
    if (!comparison) {
        return text + u' ' +
               tr("What else was written is unknown, because you have no permission to compare the keys.");
    }
    if (comparison->differences() == 0) {
        return text + u' ' + tr("The kept set is identical, so a rollback loses nothing.");
    }
    return text + u' ' +
           tr("The kept set lacks %1, has %2 with a different score, and has %3 that the live set lacks. At "
              "the cutover the two differed in %4.")
               .arg(membersText(comparison->onlyFirst), countText(comparison->differentScore),
                    countText(comparison->onlySecond), membersText(note.differences));
}

Failure conflictFor(const QByteArray& reason, const SwapPlan& plan)
{
    QString cause =
        tr("Someone else has cut %1 over or rolled it back since the preview.").arg(previewText(plan.key));
    if (reason == "gone") {
        cause = tr("%1 no longer exists.").arg(previewText(plan.incoming));
    } else if (reason == "taken") {
        cause = tr("The name for the kept set has been taken since the preview.");
    } else if (reason == "behind") {
        cause = tr("%1 has fallen further behind since the preview.").arg(previewText(plan.incoming));
    }
    return fail(ErrorKind::Conflict, cause, tr("Nothing was written. Preview it again."));
}

Command swapCommand(const SwapPlan& plan, const QByteArray& backupKey, Instant now)
{
    static const Script script("migration/swap");
    const bool cutsOver = plan.kind == SwapKind::Cutover;
    QByteArray maxLead;
    if (cutsOver) {
        const Comparison& seen = *plan.comparison;
        maxLead = QByteArray::number(seen.onlyFirst - seen.onlySecond +
                                     std::max(seen.seenInFirst() / 100, minSlack));
    }
    const qint64 time = unixMilliseconds(now);
    return {script,
            {plan.key, plan.incoming, backupKey, swapMarkerKey(plan.key)},
            {plan.id, plan.note ? plan.note->id : QByteArray(), maxLead, "format",
             QByteArray::number(noteFormat), "kind", cutsOver ? "cutover" : "rollback", "time_ms",
             QByteArray::number(time), "differences",
             QByteArray::number(plan.comparison ? plan.comparison->differences() : 0)}};
}

} // namespace

Task<std::optional<SwapMarker>> readSwapMarker(Session& session, QByteArray key)
{
    const Reply reply = co_await session.client.call(Command("HSCAN", swapMarkerKey(key), 0, "COUNT", 100));
    const Reply& fields = reply.at(1);
    if (fields.size() == 0) {
        co_return std::optional<SwapMarker>();
    }
    if (fields.field("format").bytes.toInt() != noteFormat || fields.field("id").bytes.isEmpty()) {
        co_return fail(ErrorKind::WrongType,
                       tr("%1 was written by another program or a newer version of Scoreline.")
                           .arg(previewText(swapMarkerKey(key))),
                       tr("It was not changed. Scoreline needs that key name to record a cutover."));
    }
    co_return std::optional(SwapMarker{
        .id = fields.field("id").bytes,
        .kind = fields.field("kind").bytes == "cutover" ? SwapKind::Cutover : SwapKind::Rollback,
        .incoming = fields.field("incoming").bytes,
        .keptAs = fields.field("has_aside").bytes == "1" ? std::optional(fields.field("aside").bytes)
                                                         : std::nullopt,
        .time = ScoreCodec(Unit::Milliseconds)
                    .instantOf(fields.field("time_ms").score().value_or(0))
                    .value_or(Instant()),
        .members = fields.field("members").bytes.toLongLong(),
        .differences = fields.field("differences").bytes.toLongLong()});
}

Task<QByteArray> suggestNewKey(Session& session, QByteArray key)
{
    const std::optional<SwapMarker> note = co_await readSwapMarker(session, key);
    const QList<QByteArray> used{note.value_or(SwapMarker()).incoming};
    co_return co_await freeName(session, key, versionedKey, 2, used);
}

QString slotRemark(const QList<QByteArray>& keys)
{
    for (const QByteArray& key : keys) {
        if (slotOf(key) != slotOf(keys.first())) {
            return tr("%1 and %2 are in different slots, so a cluster rejects this. A shared hash tag puts "
                      "them in the same slot.")
                .arg(previewText(keys.first()), previewText(key));
        }
    }
    return {};
}

Task<SwapPlan> planCutover(Session& session, KeyFacts live, KeyFacts incoming, ProgressControl control)
{
    if (live.key == incoming.key) {
        co_return fail(ErrorKind::BadInput, tr("The old key and the new key are the same."),
                       tr("Give two different keys."));
    }
    // Identical keys raise no safety warning, and the key that the application uses would disappear.
    if (originalOf(live.key) == incoming.key) {
        co_return fail(
            ErrorKind::BadInput,
            tr("%1 is a version of %2, so the keys seem to be the wrong way round.")
                .arg(previewText(live.key), previewText(incoming.key)),
            tr("The first key is the name that your application uses. The second name goes away."));
    }
    const std::optional<SwapMarker> note = co_await readSwapMarker(session, live.key);
    // An application that still dual-writes recreates the new key, with only the latest members.
    if (note && note->kind == SwapKind::Cutover && note->incoming == incoming.key &&
        (incoming.members == 0 || 2 * incoming.members < live.members)) {
        SwapPlan plan = doneAlready(live.key, *note);
        if (incoming.members > 0) {
            plan.remarks.append(tr("%1 exists again with %2, so something still writes to it. If it is a new "
                                   "version, give it another name.")
                                    .arg(previewText(incoming.key), membersText(incoming.members)));
        }
        co_return plan;
    }
    if (live.members == 0 || incoming.members == 0) {
        co_return fail(ErrorKind::BadInput,
                       tr("%1 does not exist.").arg(previewText(live.members == 0 ? live.key : incoming.key)),
                       tr("A cutover needs the old key and a filled new one."));
    }
    SwapPlan plan{.key = live.key, .incoming = incoming.key, .id = randomHex(idBytes), .note = note};
    if (const QString remark = slotRemark({live.key, incoming.key}); !remark.isEmpty()) {
        if (session.client.server().isCluster) {
            co_return fail(ErrorKind::BadInput, remark,
                           tr("Fill a key such as %1.").arg(previewText(versionedKey(live.key, 2))));
        }
        plan.remarks.append(remark);
    }
    plan.keptAs = co_await freeName(session, live.key, keptKey, 1, QList<QByteArray>());
    plan.remarks += co_await remarksAboutExpiry(session, live.key, incoming.key);
    plan.comparison = co_await compareKeys(session, live, incoming, control);
    if (const std::optional<Error> problem = plan.comparison->ending.problem()) {
        co_return fail(*problem);
    }
    plan.warnings = warningsAboutIndex(session, live) + warningsAboutIndex(session, incoming) +
                    warningsAboutDifference(*plan.comparison);
    plan.warnings.removeDuplicates();
    co_return plan;
}

Task<SwapPlan> planRollback(Session& session, KeyFacts live, ProgressControl control)
{
    const std::optional<SwapMarker> note = co_await readSwapMarker(session, live.key);
    if (!note || (note->kind == SwapKind::Cutover && !note->keptAs)) {
        co_return fail(ErrorKind::BadInput,
                       tr("The server has no record of a cutover of %1.").arg(previewText(live.key)),
                       tr("There is nothing to roll back."));
    }
    if (note->kind == SwapKind::Rollback) {
        co_return doneAlready(live.key, *note);
    }
    const KeyFacts kept = co_await describeKey(session, *note->keptAs);
    if (kept.members == 0) {
        co_return fail(ErrorKind::BadInput,
                       tr("The kept set, %1, no longer exists.").arg(previewText(kept.key)),
                       tr("Backfill a new key from the records, and cut over to that."));
    }
    SwapPlan plan{.kind = SwapKind::Rollback,
                  .key = live.key,
                  .incoming = kept.key,
                  .id = randomHex(idBytes),
                  .note = note,
                  .warnings = warningsAboutIndex(session, live)};
    if (live.members > 0) {
        plan.keptAs = co_await freeName(session, live.key, rolledBackKey, 1, QList<QByteArray>());
    }
    const Result<Comparison> comparison = co_await attempt(compareKeys(session, live, kept, control));
    const std::optional<Error> problem = comparison ? comparison->ending.problem() : comparison.error();
    if (problem && !problem->isDenied()) {
        co_return fail(*problem);
    }
    plan.comparison = valueOf(comparison);
    plan.remarks = co_await remarksAboutExpiry(session, live.key, kept.key);
    plan.remarks.prepend(writtenSince(*note, live, plan.comparison));
    co_return plan;
}

Task<std::optional<QByteArray>> runSwap(Session& session, SwapPlan plan, Force force)
{
    co_await session.client.policy().checkWritable();
    if (plan.isDone) {
        co_return plan.keptAs;
    }
    co_await stopOnWarnings(plan.warnings, force);
    // A live key that was absent at the preview may exist by now.
    QByteArray backupKey = plan.keptAs.value_or(QByteArray());
    if (!plan.keptAs) {
        backupKey = co_await freeName(session, plan.key, rolledBackKey, 1, QList<QByteArray>());
    }
    const Command swap = swapCommand(plan, backupKey, session.clock.runningTime());
    Result<Reply> reply = co_await attempt(session.client.call(swap));
    if (!reply && reply.error().kind == ErrorKind::UnknownOutcome) {
        reply.error().remedy = tr(
            "It was applied completely or not at all. Run it again to find out which; it never swaps twice.");
    }
    if (!reply) {
        co_return fail(reply.error());
    }
    if (reply->at(0).bytes != "done") {
        co_return conflictFor(reply->at(0).bytes, plan);
    }
    co_return reply->at(1).integer == 1 ? std::optional(backupKey) : std::nullopt;
}

} // namespace scoreline::indexes
