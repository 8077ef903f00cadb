#include "models/limiters/subjects/key_reset.h"

#include "models/base/values/bytes.h"
#include "models/base/values/number_text.h"
#include "models/keys/edits/change_plan.h"
#include "models/keys/edits/key_copies.h"
#include "models/keys/edits/running_change.h"
#include "models/limiters/kinds/counter_reading.h"
#include "models/limiters/kinds/redisson_permits.h"
#include "models/limiters/sliding_log/limiter_recognition.h"
#include "models/limiters/sliding_log/rule_hints.h"
#include "models/limiters/subjects/quota_reading.h"

namespace scoreline::limiters {
namespace {

using Storage = LimiterLayout::Storage;
/// Keys that share a slot, and change together.
using KeySet = QList<TypedKey>;

constexpr int maxResetTries = 5;

bool isRedisson(const KeyFacts& subject)
{
    return subject.limiter && subject.limiter->layout.storage == Storage::Permits;
}

QList<KeySet> keySetsOf(const KeyFacts& subject, const Clock& clock)
{
    using Type = TypedKey::Type;
    if (!subject.limiter) {
        return {{{subject.key, Type::SortedSet}}};
    }
    const LimiterLayout& layout = subject.limiter->layout;
    const QList<QByteArray> names =
        counterKeysOf(*subject.limiter, static_cast<double>(clock.runningMilliseconds()));
    switch (layout.storage) {
    case Storage::Permits:
        return {{{names.first(), Type::SortedSet}, {redissonValueKeyOf(names.first()), Type::String}}};
    case Storage::List:
        return {{{names.first(), Type::List}}};
    case Storage::Bucket:
        return {{{names.first(), Type::Hash}}};
    case Storage::CounterPair:
        return {{{names.first(), Type::String}, {names.last(), Type::String}}};
    default:
        return mapped(names, [](const QByteArray& name) { return KeySet{{name, Type::String}}; });
    }
}

Task<QStringList> warningsAboutReset(Session& session, KeyFacts subject)
{
    if (!subject.limiter) {
        const KeyFacts known = co_await recognizeLimiter(session, subject, std::nullopt);
        co_return warningsAboutUse(Role::Window, session, known);
    }
    subject.pattern.allowsWrites = subject.pattern.allowsWrites.value_or(true);
    QStringList warnings = warningsAboutWriting(session, subject);
    if (subject.pattern.role && subject.pattern.role != Role::Window) {
        warnings
            << tr("%1 has the role \"%2\".").arg(previewText(subject.key), roleText(*subject.pattern.role));
    } else if (subject.roleIsGuess()) {
        warnings << tr("%1 is only guessed to be a rate limiter's key. To declare it, enter its rule in the "
                       "window, or give --role window.")
                        .arg(previewText(subject.key));
    }
    co_return warnings;
}

struct Deletion {
    GuardedWrite removal;
    MemberEdit entry;
    qint64 keys = 0;
};

Task<Deletion> planDeletion(Session& session, KeySet keys, bool mustBeUnchanged)
{
    KeyCopies copies;
    co_await copies.read(session, keys);
    Deletion deletion;
    GuardedWrite undo;
    if (!copies.planDeletion(keys, deletion.removal, undo)) {
        co_return fail(ErrorKind::BadInput,
                       tr("%1 holds over %2 requests, which is too many to copy for an undo.")
                           .arg(previewText(keys.first().name), countText(maxCopiedItems)),
                       tr("Reset a sorted set on its own, which is done in batches."));
    }
    double expiry = 0;
    for (const TypedKey& key : std::as_const(keys)) {
        if (copies.exists(key.name)) {
            ++deletion.keys;
            const std::optional<qint64> end = copies.expiryOf(key.name);
            expiry = std::max(expiry, end ? static_cast<double>(*end) : infiniteScore);
        }
    }
    // A client that keeps retrying changes most keys all the time, and must not hold up the reset.
    if (!mustBeUnchanged) {
        deletion.removal.guards.clear();
    }
    undo.guards.clear();
    undo.writes.prepend(Command(QList<QByteArray>{"UNLINK"} + mapped(keys, &TypedKey::name)));
    deletion.entry = {packWrites({undo}), expiry, static_cast<double>(deletion.keys)};
    co_return deletion;
}

/// Returns the number of keys that it deleted.
Task<qint64> deleteKeys(Session& session, RunningChange& change, KeySet keys, bool mustBeUnchanged)
{
    const QList<MemberEdit> none;
    for (int tries = 0; tries < maxResetTries; ++tries) {
        const Deletion deletion = co_await planDeletion(session, keys, mustBeUnchanged);
        if (deletion.keys == 0) {
            co_return 0;
        }
        const QList<MemberEdit> entries{deletion.entry};
        co_await change.record(entries);
        const QList<const GuardedWrite*> writes{&deletion.removal};
        const Command call = guardedCall({}, writes);
        const Result<Reply> outcome = co_await attempt(session.client.call(call));
        if (outcome && outcome->at(0).integer == 1) {
            co_return deletion.keys;
        }
        if (outcome || outcome.error().kind != ErrorKind::UnknownOutcome) {
            co_await change.settle(none);
        }
        co_await outcome;
    }
    co_return fail(
        ErrorKind::Conflict,
        tr("%1 kept changing while it was copied for an undo.").arg(previewText(keys.first().name)),
        tr("It was left as it is. Try again."));
}

QString keyCountText(qint64 count)
{
    return countText(count, tr("%1 key"), tr("%1 keys"));
}

bool hasExpired(const MemberEdit& entry, const Clock& clock)
{
    return entry.before <= static_cast<double>(clock.runningMilliseconds());
}

Task<QList<MemberEdit>> readEntries(UndoJournal& journal, qint64 id)
{
    QList<MemberEdit> entries;
    QList<NumberedEdit> batch = co_await journal.editsOf(id);
    while (!batch.isEmpty()) {
        entries += mapped(batch, &NumberedEdit::edit);
        batch = co_await journal.editsOf(id, batch.last().number);
    }
    co_return entries;
}

Task<KeyResetPlan> planKeyReset(Session& session, QList<KeyFacts> subjects, QString summary)
{
    KeyResetPlan plan{summary, subjects};
    QList<QByteArray> names;
    for (const KeyFacts& subject : std::as_const(subjects)) {
        const QStringList warnings = co_await warningsAboutReset(session, subject);
        plan.warnings += warnings;
        for (const KeySet& keys : keySetsOf(subject, session.clock)) {
            names += mapped(keys, &TypedKey::name);
        }
    }
    plan.warnings.removeDuplicates();
    const QList<Command> reads = mapped(names, [](const QByteArray& name) { return Command("PTTL", name); });
    const QList<Reply> lifetimes = co_await session.client.callAll(reads);
    for (qsizetype index = 0; index < names.size(); ++index) {
        if (lifetimes[index].integer != -2) {
            plan.keys.append(names[index]);
        }
    }
    co_return plan;
}

struct KeyReset {
    Task<Batch> next()
    {
        const auto [keys, mustBeUnchanged] = waiting.takeFirst();
        const qint64 deleted = co_await deleteKeys(session, change, keys, mustBeUnchanged);
        report.keys += deleted;
        co_return Batch{1, deleted > 0, waiting.isEmpty()};
    }

    Session& session;
    RunningChange change;
    QList<std::pair<KeySet, bool>> waiting;
    KeyResetReport report;
};

struct KeyResetUndo {
    Task<Batch> next()
    {
        const MemberEdit entry = waiting.takeFirst();
        const auto keys = static_cast<qint64>(entry.after.value_or(0));
        if (hasExpired(entry, session.clock)) {
            report.skipped += keys;
            co_return Batch{1, false, waiting.isEmpty()};
        }
        const QList<GuardedWrite> writes = co_await unpackWrites(entry.member);
        const Command call =
            guardedCall({}, mapped(writes, [](const GuardedWrite& write) { return &write; }));
        co_await session.client.call(call);
        report.keys += keys;
        co_return Batch{1, true, waiting.isEmpty()};
    }

    Session& session;
    QList<MemberEdit> waiting;
    KeyResetReport report;
};

} // namespace

QString KeyResetPlan::effectText() const
{
    return tr("%1 to delete.").arg(keyCountText(keys.size()));
}

Task<KeyResetPlan> planSubjectReset(Session& session, KeyFacts subject)
{
    const QString summary = tr("Reset %1 in %2")
                                .arg(previewText(subjectOf(session.patterns, subject), 60),
                                     previewText(subjectGlobOf(session.patterns, subject), 60));
    return planKeyReset(session, {subject}, summary);
}

Task<KeyResetPlan> planUnblock(Session& session, const QByteArray& id, const QList<UserLimit>& limits)
{
    return planKeyReset(session, mapped(limits, &UserLimit::facts),
                        tr("Unblock %1").arg(previewText(id, 60)));
}

Task<KeyResetReport> runKeyReset(Session& session, UndoJournal& journal, KeyResetPlan plan, Force force,
                                 ProgressControl control)
{
    co_await session.client.policy().checkWritable();
    co_await stopOnWarnings(plan.warnings, force);
    KeyReset reset{session, RunningChange(journal)};
    for (const KeyFacts& subject : std::as_const(plan.subjects)) {
        for (const KeySet& keys : keySetsOf(subject, session.clock)) {
            // Redisson's counter must agree with its permits after an undo.
            reset.waiting.emplaceBack(keys, isRedisson(subject));
        }
    }
    Result<BatchOutcome> ending;
    if (!reset.waiting.isEmpty()) {
        const RecordedChange entry{.kind = RecordedChange::Kind::LimiterReset,
                                   .key = plan.subjects.first().key,
                                   .summary = plan.summary};
        co_await reset.change.begin(session, entry, 0, force);
        const NextBatch next = [&reset] { return reset.next(); };
        ending = co_await attempt(runBatches(reset.waiting.size(), control, next));
    }
    const std::optional<Error> problem = ending ? ending->interruption : ending.error();
    const bool isOutcomeUnknown = problem && problem->kind == ErrorKind::UnknownOutcome;
    reset.report.undoId = co_await reset.change.end(reset.report.keys > 0 || isOutcomeUnknown);
    static_cast<BatchOutcome&>(reset.report) = co_await ending;
    reset.report.text = tr("%1 deleted.").arg(keyCountText(reset.report.keys));
    co_return reset.report;
}

QString KeyResetUndoPlan::text() const
{
    const QString restored =
        tr("Puts back %1 with the TTL from before the reset. Requests that were counted since are forgotten.")
            .arg(keyCountText(keys));
    const QString skipped = tr("%1 would have expired by now.").arg(keyCountText(expired));
    if (keys == 0) {
        return tr("There is nothing to put back.") + u' ' + skipped;
    }
    return expired > 0 ? restored + u' ' + skipped : restored;
}

Task<KeyResetUndoPlan> planKeyResetUndo(Session& session, UndoJournal& journal, RecordedChange change)
{
    KeyResetUndoPlan plan{change};
    const QList<MemberEdit> entries = co_await readEntries(journal, change.id);
    for (const MemberEdit& entry : entries) {
        (hasExpired(entry, session.clock) ? plan.expired : plan.keys) +=
            static_cast<qint64>(entry.after.value_or(0));
    }
    plan.warnings = co_await warningsAboutServer(session, change);
    co_return plan;
}

Task<KeyResetReport> runKeyResetUndo(Session& session, UndoJournal& journal, KeyResetUndoPlan plan,
                                     Force force, ProgressControl control)
{
    co_await session.client.policy().checkWritable();
    co_await stopOnWarnings(plan.warnings, force);
    KeyResetUndo undo{session};
    undo.waiting = co_await readEntries(journal, plan.change.id);
    if (!undo.waiting.isEmpty()) {
        const NextBatch next = [&undo] { return undo.next(); };
        static_cast<BatchOutcome&>(undo.report) = co_await runBatches(undo.waiting.size(), control, next);
    }
    if (undo.report.isComplete()) {
        co_await attempt(journal.markUndone(plan.change.id, undo.report.keys == 0));
    }
    undo.report.text = tr("%1 put back.").arg(keyCountText(undo.report.keys));
    if (undo.report.skipped > 0) {
        undo.report.text += u' ' + tr("%1 would have expired by now.").arg(keyCountText(undo.report.skipped));
    }
    co_return undo.report;
}

} // namespace scoreline::limiters
