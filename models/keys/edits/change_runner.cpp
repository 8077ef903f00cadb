#include "models/keys/edits/change_runner.h"

#include "models/base/values/number_text.h"
#include "models/keys/edits/running_change.h"
#include "models/keys/edits/written_members.h"

namespace scoreline::inline keys {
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
    // When Undo recreates a key, it restores the key's TTL.
    const qint64 ttl = millisecondsUntil(plan.expiryAfter);
    QList<QByteArray> arguments{plan.kind == Kind::Atomic ? "all" : "each",
                                ttl >= 0 ? QByteArray::number(std::max<qint64>(ttl, 1)) : QByteArray()};
    for (const MemberEdit& edit : edits) {
        arguments << edit.member << (edit.before ? scoreText(*edit.before) : QByteArray())
                  << (edit.after ? scoreText(*edit.after) : QByteArray());
    }
    return {script, {plan.key}, arguments};
}

Task<QList<MemberEdit>> nextOfRange(Session& session, const ChangePlan& plan, qint64 maximum)
{
    static const Script script("edit/range");
    const Command read(script, {plan.key},
                       {scoreText(plan.removedRange->from), scoreText(plan.removedRange->to),
                        QByteArray::number(maximum), QByteArray::number(maxBatchBytes)});
    const Result<Reply> members = co_await attempt(session.client.call(read));
    // The client treats every script as a write.
    if (!members && members.error().kind == ErrorKind::UnknownOutcome) {
        co_return fail(ErrorKind::Unreachable, tr("The connection was lost while the range was read."),
                       tr("Run it again for the rest."));
    }
    co_await members;
    co_return mapped(membersOf(*members), [](const Member& member) {
        return MemberEdit{member.name, member.score, std::nullopt};
    });
}

/// A large range is read as it is removed, so members added after the preview could be removed in place of
/// the previewed ones.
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
        return fail(ErrorKind::Conflict, tr("The key's earlier TTL has expired since the preview."),
                    tr("Preview the undo again."));
    }
    return Done{};
}

/// Returns the edits that were made.
Task<QList<MemberEdit>> applyBatch(Session& session, RunningChange& change, const ChangePlan& plan,
                                   QList<MemberEdit> edits)
{
    co_await change.record(edits);
    const Result<Reply> conflicts = co_await attempt(session.client.call(editCommand(plan, edits)));
    if (!conflicts) {
        if (conflicts.error().kind != ErrorKind::UnknownOutcome) {
            edits.clear();
            co_await change.settle(edits);
        }
        co_return fail(conflicts.error());
    }
    for (qsizetype index = conflicts->size() - 1; index >= 0; --index) {
        const qsizetype place = conflicts->at(index).integer - 1;
        if (place < 0 || place >= edits.size()) {
            continue;
        }
        if (plan.kind == Kind::Atomic) {
            co_return conflictError(edits[place]);
        }
        edits.removeAt(place);
    }
    co_await change.settle(edits);
    co_return edits;
}

/// Runs one plan of member edits.
class EditRun {
public:
    EditRun(Session& session, RunningChange& change, const ChangePlan& plan, ChangeCounts& counts)
        : m_session(session), m_change(change), m_plan(plan), m_counts(counts), m_written(session, plan.key),
          m_waiting(plan.batches.size() > 0 ? QList<MemberEdit>() : plan.edits)
    {
    }

    Task<BatchOutcome> run(ProgressControl control)
    {
        if (m_plan.counts.changed() == 0) {
            co_return BatchOutcome{};
        }
        if (m_plan.removedRange) {
            co_await checkRangeIsAsPlanned(m_session, m_plan);
        }
        if (writesInBatches()) {
            co_await m_written.begin();
        }
        const NextBatch next = [this] { return step(); };
        BatchOutcome ending = co_await runBatches(m_plan.counts.changed(), control, next);
        m_counts.gone = co_await m_written.check(ending);
        co_return ending;
    }

private:
    [[nodiscard]] bool writesInBatches() const
    {
        return m_plan.kind != Kind::Atomic && m_plan.counts.added + m_plan.counts.updated > 0;
    }

    Task<QList<MemberEdit>> nextEdits()
    {
        if (m_plan.kind == Kind::Atomic) {
            co_return m_plan.edits;
        }
        if (m_plan.removedRange) {
            co_return co_await nextOfRange(m_session, m_plan,
                                           std::min<qint64>(editBatchSize, m_plan.counts.removed - m_done));
        }
        if (m_waiting.isEmpty() && m_nextBatch < m_plan.batches.size()) {
            m_waiting = co_await m_plan.batches.load(m_nextBatch++);
        }
        co_return takeEdits(m_waiting, editBatchSize);
    }

    Task<Batch> step()
    {
        const qint64 total = m_plan.counts.changed();
        const QList<MemberEdit> edits = co_await nextEdits();
        if (edits.isEmpty()) {
            m_counts.skipped += total - m_done;
            co_return Batch{.handled = total - m_done, .isLast = true};
        }
        co_await checkExpiryIsAhead(m_plan);
        const QList<MemberEdit> made = co_await applyBatch(m_session, m_change, m_plan, edits);
        for (const MemberEdit& edit : made) {
            m_counts.count(edit);
        }
        if (writesInBatches()) {
            co_await m_written.note(made);
        }
        m_counts.skipped += edits.size() - made.size();
        m_done += edits.size();
        co_return Batch{.handled = edits.size(), .changedData = !made.isEmpty(), .isLast = m_done >= total};
    }

    Session& m_session;
    RunningChange& m_change;
    const ChangePlan& m_plan;
    ChangeCounts& m_counts;
    WrittenMembers m_written;
    QList<MemberEdit> m_waiting;
    qsizetype m_nextBatch = 0;
    qint64 m_done = 0;
};

Task<BatchOutcome> runExpiry(Session& session, const ChangePlan& plan, ChangeReport& report)
{
    static const Script script("edit/expiry");
    const qint64 wanted = millisecondsUntil(plan.expiryAfter);
    if (plan.undoes && wanted == 0) {
        co_return fail(ErrorKind::Conflict,
                       tr("The earlier TTL has since expired, so restoring it would delete the key."),
                       tr("Set a new TTL instead."));
    }
    if (!plan.expiryBefore && !plan.expiryAfter) {
        co_return BatchOutcome{};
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
    co_return BatchOutcome{};
}

/// A removal may empty the key and so drop its TTL. Read it again: a limiter renews it after the preview.
Task<Done> beginRecord(Session& session, RunningChange& change, const ChangePlan& plan, Force force)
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
    co_return co_await change.begin(session, entry, plan.journalBytes, force);
}

} // namespace

Task<ChangeReport> runChange(Session& session, UndoJournal& journal, ChangePlan plan, Force force,
                             ProgressControl control)
{
    co_await session.client.policy().checkWritable();
    co_await stopOnWarnings(plan.warnings, force);
    ChangeReport report;
    report.counts.skipped = plan.counts.skipped;
    report.isAboutExpiry = plan.kind == Kind::Expiry;
    RunningChange change(journal);
    if (!plan.undoes) {
        co_await beginRecord(session, change, plan, force);
    }
    Result<BatchOutcome> outcome;
    if (plan.kind == Kind::Expiry) {
        outcome = co_await attempt(runExpiry(session, plan, report));
    } else {
        EditRun edits(session, change, plan, report.counts);
        outcome = co_await attempt(edits.run(control));
    }

    const bool isOutcomeUnknown = !outcome && outcome.error().kind == ErrorKind::UnknownOutcome;
    report.undoId = co_await change.end(report.counts.changed() > 0 || isOutcomeUnknown);
    report.isFinal = !plan.undoes && !report.undoId && report.counts.changed() > 0;
    static_cast<BatchOutcome&>(report) = co_await outcome;
    if (plan.undoes && report.isComplete()) {
        co_await attempt(journal.markUndone(*plan.undoes, report.counts.changed() == 0));
    }
    co_return report;
}

} // namespace scoreline::inline keys
