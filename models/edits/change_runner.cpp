#include "models/edits/change_runner.h"

#include "models/core/number_text.h"

namespace scoreline {
namespace {

using Kind = RecordedChange::Kind;

/// -1 for none. An expiry that has passed is 0.
qint64 millisecondsUntil(std::optional<Instant> expiry)
{
    return expiry ? std::max<qint64>(
                        std::chrono::ceil<std::chrono::milliseconds>(*expiry - localNow()).count(), 0)
                  : -1;
}

Command editCommand(const ChangePlan& plan, const QList<MemberEdit>& edits)
{
    static const Script script("edit/members");
    // Undo gives a key that it brings back the expiry that it had.
    const qint64 ttl = millisecondsUntil(plan.expiryAfter);
    QList<QByteArray> arguments{plan.kind == Kind::Together ? "all" : "each",
                                ttl >= 0 ? QByteArray::number(std::max<qint64>(ttl, 1)) : QByteArray()};
    for (const MemberEdit& edit : edits) {
        arguments << edit.member << (edit.before ? scoreText(*edit.before) : QByteArray())
                  << (edit.after ? scoreText(*edit.after) : QByteArray());
    }
    return {script, {plan.key}, arguments};
}

/// A large range's size was only estimated. What the preview promised to be undoable must stay so.
Result<QList<MemberEdit>> fittingJournal(QList<MemberEdit> edits, qint64& room)
{
    qsizetype fitting = 0;
    while (fitting < edits.size() && journalBytesFor(edits[fitting].member.size()) <= room) {
        room -= journalBytesFor(edits[fitting++].member.size());
    }
    if (fitting == 0) {
        return fail(ErrorKind::Stopped,
                    tr("The rest is over the journal's limit of %1 for one change.")
                        .arg(byteSizeText(maxChangeBytes)),
                    tr("Run it again for the rest."));
    }
    return edits.first(fitting);
}

/// A large range is read as it is removed, so members that came after the preview could go in place of
/// others.
Task<Done> checkRangeIsAsPlanned(Session& session, const ChangePlan& plan)
{
    const Reply count = co_await session.client.call(
        Command("ZCOUNT", plan.key, plan.removedRange->from, plan.removedRange->to));
    if (std::abs(count.integer - plan.counts.removed) > plan.counts.removed / 100) {
        co_return fail(ErrorKind::Conflict,
                       tr("The range now holds %1 members, not %2.")
                           .arg(countText(count.integer), countText(plan.counts.removed)),
                       tr("Nothing was written. Preview it again."));
    }
    co_return Done{};
}

/// An undo that was previewed with a TTL must not bring the key back without one.
Result<Done> checkExpiryIsAhead(const ChangePlan& plan)
{
    if (plan.undoes && millisecondsUntil(plan.expiryAfter) == 0) {
        return fail(ErrorKind::Conflict, tr("The key's earlier TTL has run out since the preview."),
                    tr("Preview the undo again."));
    }
    return Done{};
}

/// Gives the edits that were made.
Task<QList<MemberEdit>> applyBatch(Session& session, UndoJournal& journal, const ChangePlan& plan,
                                   std::optional<qint64> id, QList<MemberEdit> edits)
{
    if (id) {
        co_await journal.add(*id, edits);
    }
    const Result<Reply> conflicts = co_await attempt(session.client.call(editCommand(plan, edits)));
    if (!conflicts) {
        if (id && conflicts.error().kind != ErrorKind::UnknownOutcome) {
            co_await attempt(journal.withdraw(*id, edits));
        }
        co_return fail(conflicts.error());
    }
    QList<MemberEdit> skipped;
    for (qsizetype index = conflicts->size() - 1; index >= 0; --index) {
        const qsizetype place = conflicts->at(index).integer - 1;
        if (place >= 0 && place < edits.size()) {
            skipped.append(edits.takeAt(place));
        }
    }
    if (plan.kind == Kind::Together && !skipped.isEmpty()) {
        co_return conflictOver(skipped.first());
    }
    if (id && !skipped.isEmpty()) {
        co_await attempt(journal.withdraw(*id, skipped));
    }
    co_return edits;
}

/// One plan of member edits on its way.
struct EditRun {
    Task<QList<MemberEdit>> nextEdits()
    {
        if (!plan.removedRange) {
            co_return plan.edits.mid(done, editBatchSize);
        }
        const qint64 size = std::min<qint64>(editBatchSize, plan.counts.removed - done);
        const Command read("ZRANGE", plan.key, plan.removedRange->from, plan.removedRange->to, "BYSCORE",
                           "LIMIT", 0, size, "WITHSCORES");
        const Reply members = co_await session.client.call(read);
        QList<MemberEdit> edits;
        for (const Member& member : membersOf(members)) {
            edits.append({member.name, member.score, std::nullopt});
        }
        co_return edits;
    }

    Task<Batch> next()
    {
        const qint64 total = plan.counts.changed();
        QList<MemberEdit> edits = co_await nextEdits();
        if (edits.isEmpty()) {
            report.counts.skipped += total - done;
            co_return Batch{.handled = total - done, .isLast = true};
        }
        if (report.undoId) {
            edits = co_await fittingJournal(edits, journalRoom);
        }
        co_await checkExpiryIsAhead(plan);
        const QList<MemberEdit> made = co_await applyBatch(session, journal, plan, report.undoId, edits);
        for (const MemberEdit& edit : made) {
            report.counts.count(edit);
        }
        report.counts.skipped += edits.size() - made.size();
        done += edits.size();
        co_return Batch{.handled = edits.size(), .changedData = !made.isEmpty(), .isLast = done >= total};
    }

    Session& session;
    UndoJournal& journal;
    const ChangePlan& plan;
    ChangeReport& report;
    qint64 done = 0;
    qint64 journalRoom = maxChangeBytes;
};

Task<Ending> runEdits(EditRun run, Steering steering)
{
    if (run.plan.counts.changed() == 0) {
        co_return Ending{};
    }
    if (run.plan.removedRange) {
        co_await checkRangeIsAsPlanned(run.session, run.plan);
    }
    const NextBatch next = [&run] { return run.next(); };
    co_return co_await runBatches(run.plan.counts.changed(), steering, next);
}

Task<Ending> runExpiry(Session& session, const ChangePlan& plan, ChangeReport& report)
{
    static const Script script("edit/expiry");
    const qint64 wanted = millisecondsUntil(plan.expiryAfter);
    if (plan.undoes && wanted == 0) {
        co_return fail(ErrorKind::Conflict,
                       tr("The earlier TTL has run out since, so restoring it would delete the key."),
                       tr("Set a new TTL instead."));
    }
    if (!plan.expiryBefore && !plan.expiryAfter) {
        co_return Ending{};
    }
    const Command set(script, {plan.key},
                      {QByteArray::number(millisecondsUntil(plan.expiryBefore)),
                       QByteArray::number(wanted == 0 ? 1 : wanted)});
    const Reply applied = co_await session.client.call(set);
    if (applied.integer != 1) {
        co_return fail(ErrorKind::Conflict,
                       tr("The key does not exist, or its TTL has been changed since it was read."),
                       tr("Nothing was written."));
    }
    report.counts.updated = 1;
    co_return Ending{};
}

/// A removal may empty the key and so end its TTL, which a limiter will have moved since the preview.
Task<qint64> beginRecord(Session& session, UndoJournal& journal, const ChangePlan& plan)
{
    RecordedChange entry{.kind = plan.kind,
                         .key = plan.key,
                         .summary = plan.summary,
                         .expiryBefore = plan.expiryBefore,
                         .expiryAfter = plan.expiryAfter};
    if (plan.counts.removed > 0) {
        const Result<std::optional<Instant>> present = co_await attempt(readExpiry(session, plan.key));
        entry.expiryBefore = present.value_or(plan.expiryBefore);
    }
    co_return co_await journal.begin(entry);
}

} // namespace

Task<ChangeReport> runChange(Session& session, UndoJournal& journal, ChangePlan plan, Force force,
                             Steering steering)
{
    co_await session.client.policy().checkWritable();
    co_await stopIfDoubtful(plan.doubts, force);
    ChangeReport report;
    report.counts.skipped = plan.counts.skipped;
    report.isAboutExpiry = plan.kind == Kind::Expiry;
    if (plan.isUndoable()) {
        report.undoId = co_await beginRecord(session, journal, plan);
    }
    Result<Ending> outcome;
    if (plan.kind == Kind::Expiry) {
        outcome = co_await attempt(runExpiry(session, plan, report));
    } else {
        const EditRun run{session, journal, plan, report};
        outcome = co_await attempt(runEdits(run, steering));
    }

    const bool isInDoubt = !outcome && outcome.error().kind == ErrorKind::UnknownOutcome;
    if (report.undoId && report.counts.changed() == 0 && !isInDoubt) {
        co_await attempt(journal.discard(*report.undoId));
        report.undoId.reset();
    }
    static_cast<Ending&>(report) = co_await outcome;
    if (plan.undoes && report.isComplete()) {
        co_await attempt(journal.markUndone(*plan.undoes, report.counts.changed() == 0));
    }
    co_return report;
}

} // namespace scoreline
