#include "models/edits/change_plan.h"

#include "models/core/bytes.h"
#include "models/core/number_text.h"
#include "models/core/time_parsing.h"
#include "models/core/time_text.h"

#include <QRegularExpression>
#include <QSet>

namespace scoreline {
namespace {

using Kind = RecordedChange::Kind;

/// A range of no more members is planned member by member.
constexpr int sampledOfRange = 1000;
/// As in lua/edit/expiry.lua.
constexpr std::chrono::seconds expiryTolerance{2};

/// Fills in each edit's `before` from the server.
Task<QList<MemberEdit>> withPresentScores(Session& session, QByteArray key, QList<MemberEdit> edits)
{
    for (qsizetype start = 0; start < edits.size(); start += 2 * editBatchSize) {
        QList<Command> reads;
        for (qsizetype index = start; index < std::min(start + 2 * editBatchSize, edits.size()); ++index) {
            reads.append(Command("ZSCORE", key, edits[index].member));
        }
        const QList<Reply> replies = co_await session.client.callAll(reads);
        for (qsizetype index = 0; index < replies.size(); ++index) {
            edits[start + index].before = replies[index].score();
        }
    }
    co_return edits;
}

/// Notes the key's expiry, which Undo needs if the change empties the key. Without PTTL it stays unknown.
Task<ChangePlan> newPlan(Session& session, KeyFacts facts, QString summary)
{
    ChangePlan plan{.key = facts.key, .summary = summary, .doubts = doubtsAboutWriting(session, facts)};
    const Result<std::optional<Instant>> expiry = co_await attempt(readExpiry(session, facts.key));
    plan.expiryBefore = expiry.value_or(std::optional<Instant>());
    co_return plan;
}

void addEdits(ChangePlan& plan, const QList<MemberEdit>& edits)
{
    for (const MemberEdit& edit : edits) {
        plan.counts.count(edit);
        if (edit.before != edit.after) {
            plan.edits.append(edit);
            plan.journalBytes += journalBytesFor(edit.member.size());
        }
    }
}

/// That the key is read in the wrong unit, or else that one of these scores is in another.
QStringList doubtsAboutScores(const KeyFacts& facts, const QList<double>& scores)
{
    if (!facts.guess || !facts.codec.isTime()) {
        return {};
    }
    // A key whose scores are mixed must stay open to repair.
    QStringList doubts =
        facts.guess->timeUnitsSeen.contains(facts.codec.unit()) ? QStringList() : doubtsAboutUnit(facts);
    for (qsizetype index = 0; index < scores.size() && doubts.isEmpty(); ++index) {
        doubts = doubtsAboutScore(scores[index], facts.codec);
    }
    return doubts;
}

/// Meets a conflict before it is recorded, so that a lost reply cannot leave an edit that never happened to
/// undo.
Task<ChangePlan> planTogether(Session& session, KeyFacts facts, QString summary, QList<MemberEdit> edits)
{
    ChangePlan plan = co_await newPlan(session, facts, summary);
    const QList<MemberEdit> present = co_await withPresentScores(session, facts.key, edits);
    for (qsizetype index = 0; index < edits.size(); ++index) {
        if (present[index] != edits[index]) {
            co_return conflictOver(edits[index]);
        }
    }
    plan.kind = Kind::Together;
    addEdits(plan, edits);
    co_return plan;
}

Task<ChangePlan> planExpiryUndo(Session& session, ChangePlan plan)
{
    const Result<std::optional<Instant>> present = co_await attempt(readExpiry(session, plan.key));
    if (!present && present.error().kind != ErrorKind::Conflict) {
        co_return fail(present.error());
    }
    const bool isAsLeft = present && present->has_value() == plan.expiryBefore.has_value() &&
                          (!*present || std::chrono::abs(**present - *plan.expiryBefore) <= expiryTolerance);
    if (!isAsLeft || (plan.expiryAfter && *plan.expiryAfter <= localNow())) {
        plan.expiryBefore = plan.expiryAfter = std::nullopt;
        plan.counts.skipped = 1;
    } else {
        plan.counts.updated = 1;
        plan.summary +=
            plan.expiryAfter
                ? tr(", so that the key expires in %1").arg(durationText(*plan.expiryAfter - localNow()))
                : tr(", so that the key has none");
    }
    co_return plan;
}

Result<RecordedChange> changeToUndo(const QList<RecordedChange>& changes, std::optional<qint64> id)
{
    const auto found = std::find_if(changes.begin(), changes.end(), [&](const RecordedChange& change) {
        return id ? change.id == *id : !change.isUndone;
    });
    if (found == changes.end()) {
        return fail(ErrorKind::BadInput,
                    id ? tr("The journal has no change %1 for this server.").arg(*id)
                       : tr("There is no change to undo on this server."),
                    tr("The journal keeps the latest %1 of changes.").arg(byteSizeText(maxJournalBytes)));
    }
    if (found->isUndone && !found->wasSkipped) {
        return fail(ErrorKind::BadInput, tr("Change %1 has been undone already.").arg(found->id),
                    tr("Choose another."));
    }
    return *found;
}

} // namespace

Task<std::optional<Instant>> readExpiry(Session& session, QByteArray key)
{
    const Reply ttl = co_await session.client.call(Command("PTTL", key));
    if (ttl.integer == -2) {
        co_return fail(ErrorKind::Conflict, tr("%1 does not exist.").arg(previewText(key)),
                       tr("Nothing was written."));
    }
    co_return ttl.integer < 0 ? std::nullopt
                              : std::optional(localNow() + std::chrono::milliseconds(ttl.integer));
}

Failure conflictOver(const MemberEdit& edit)
{
    const QString name = previewText(edit.member, 60);
    return fail(ErrorKind::Conflict,
                edit.before ? tr("%1 has been changed or removed since it was read.").arg(name)
                            : tr("%1 is in the set already.").arg(name),
                tr("Nothing was written. Look at it again first."));
}

QString ChangePlan::effectText() const
{
    if (kind == Kind::Expiry) {
        return counts.skipped == 0 ? tr("The TTL will change.")
                                   : tr("The TTL has changed or run out since, so it stays as it is.");
    }
    return counts.plannedText();
}

QString ChangePlan::undoNote() const
{
    if (undoes) {
        return tr("What has changed since is left as it is.");
    }
    return isUndoable()
               ? tr("It can be undone.")
               : tr("It cannot be undone: at about %1 it is over the journal's limit of %2 for one change.")
                     .arg(byteSizeText(journalBytes), byteSizeText(maxChangeBytes));
}

Result<TypedScore> TypedScore::read(const QString& text, const Clock& clock, const KeyFacts& facts)
{
    static const QRegularExpression longWholeNumber(R"(^\+?(-?[1-9]\d{15,})$)");
    return parseMoment(text)
        .and_then([&](const Moment& moment) { return clock.scoreOf(moment, facts.codec); })
        .map([&](double score) {
            TypedScore typed{score, doubtsAboutScores(facts, {score})};
            const QString digits = longWholeNumber.match(text.trimmed()).captured(1);
            if (const QString stored = QString::number(score, 'f', 0);
                !digits.isEmpty() && digits != stored) {
                typed.doubts.append(
                    tr("A score cannot hold %1 exactly: Redis will store %2.").arg(digits, stored));
            }
            return typed;
        });
}

Task<ChangePlan> planMemberEdit(Session& session, KeyFacts facts, std::optional<Member> seen, QByteArray name,
                                TypedScore score)
{
    const QString shown = previewText(name, 60);
    const bool renames = seen && seen->name != name;
    QString summary =
        seen ? tr("Move %1 to %2").arg(shown, facts.codec.pointText(score.score)) : tr("Add %1").arg(shown);
    QList<MemberEdit> edits{
        {name, seen && !renames ? std::optional(seen->score) : std::nullopt, score.score}};
    if (renames) {
        summary = tr("Rename %1 to %2").arg(previewText(seen->name, 60), shown);
        edits.append({seen->name, seen->score, std::nullopt});
    }
    ChangePlan plan = co_await planTogether(session, facts, summary, edits);
    plan.doubts += score.doubts;
    co_return plan;
}

Task<ChangePlan> planMemberRemoval(Session& session, KeyFacts facts, Member seen)
{
    return planTogether(session, facts, tr("Remove %1").arg(previewText(seen.name, 60)),
                        {{seen.name, seen.score, std::nullopt}});
}

Task<ChangePlan> planExpiry(Session& session, KeyFacts facts, std::optional<Duration> timeToLive)
{
    if (timeToLive && *timeToLive < std::chrono::milliseconds(1)) {
        co_return fail(ErrorKind::BadInput, tr("A TTL of zero would delete the key."),
                       tr("Give 1ms or more, or none."));
    }
    const QString summary =
        timeToLive ? tr("Set the TTL to %1").arg(durationText(*timeToLive)) : tr("Remove the TTL");
    ChangePlan plan{.key = facts.key,
                    .kind = Kind::Expiry,
                    .summary = summary,
                    .doubts = doubtsAboutWriting(session, facts)};
    plan.expiryBefore = co_await readExpiry(session, facts.key);
    if (timeToLive) {
        plan.expiryAfter = localNow() + *timeToLive;
    }
    co_return plan;
}

Task<ChangePlan> planRemoval(Session& session, KeyFacts facts, QList<QByteArray> names)
{
    QList<MemberEdit> edits;
    for (const QByteArray& name : QSet<QByteArray>(names.begin(), names.end())) {
        edits.append({.member = name});
    }
    const QString what = edits.size() == 1 ? previewText(names.first(), 60) : membersText(edits.size());
    ChangePlan plan = co_await newPlan(session, facts, tr("Remove %1").arg(what));
    edits = co_await withPresentScores(session, facts.key, edits);
    addEdits(plan, edits);
    co_return plan;
}

Task<ChangePlan> planRangeRemoval(Session& session, KeyFacts facts, ScoreRange range)
{
    if (range.from > range.to) {
        co_return fail(ErrorKind::BadInput, tr("The range ends before it starts."),
                       tr("Give the earlier end first."));
    }
    const QList<Command> reads{Command("ZCOUNT", facts.key, range.from, range.to),
                               Command("ZRANGE", facts.key, range.from, range.to, "BYSCORE", "LIMIT", 0,
                                       sampledOfRange, "WITHSCORES")};
    const QList<Reply> replies = co_await session.client.callAll(reads);
    const qint64 count = replies[0].integer;
    const QString summary =
        tr("Remove from %1 to %2").arg(facts.codec.pointText(range.from), facts.codec.pointText(range.to));
    ChangePlan plan = co_await newPlan(session, facts, summary);
    QList<MemberEdit> sample;
    for (const Member& member : membersOf(replies[1])) {
        sample.append({member.name, member.score, std::nullopt});
    }
    addEdits(plan, sample);
    if (count > sample.size()) {
        plan.removedRange = range;
        plan.counts = ChangeCounts{.removed = count};
        plan.journalBytes = plan.journalBytes / std::max<qsizetype>(sample.size(), 1) * count;
    }
    plan.doubts += doubtsAboutScores(facts, {range.from, range.to});
    co_return plan;
}

Task<ChangePlan> planImport(Session& session, KeyFacts facts, QList<Member> members)
{
    QList<MemberEdit> edits;
    QList<double> scores;
    for (const Member& member : std::as_const(members)) {
        scores.append(member.score);
        edits.append({member.name, std::nullopt, member.score});
    }
    ChangePlan plan = co_await newPlan(session, facts, tr("Import %1").arg(membersText(members.size())));
    if (facts.members > 0) {
        edits = co_await withPresentScores(session, facts.key, std::move(edits));
    }
    addEdits(plan, edits);
    plan.doubts += doubtsAboutScores(facts, scores);
    co_return plan;
}

Task<ChangePlan> planUndo(Session& session, UndoJournal& journal, std::optional<qint64> id)
{
    const QList<RecordedChange> changes = co_await journal.changes();
    const RecordedChange change = co_await changeToUndo(changes, id);
    ChangePlan plan{.key = change.key,
                    .kind = change.kind,
                    .summary = tr("Undo \"%1\"").arg(change.summary),
                    .undoes = change.id};
    plan.expiryBefore = change.expiryAfter;
    plan.expiryAfter = change.expiryBefore;

    if (change.kind == Kind::Expiry) {
        co_return co_await planExpiryUndo(session, plan);
    }
    if (change.expiryBefore && *change.expiryBefore <= localNow()) {
        plan.expiryAfter.reset();
        plan.doubts.append(
            tr("The key's TTL would have run out by now. If this brings the key back, it has no TTL."));
    }
    const QSet<QByteArray> overtaken = co_await journal.overtakenIn(change.id);
    const QList<MemberEdit> recorded = co_await journal.editsOf(change.id);
    const QList<MemberEdit> present = co_await withPresentScores(session, change.key, recorded);
    QList<MemberEdit> reversed;
    for (qsizetype index = 0; index < recorded.size(); ++index) {
        if (present[index].before == recorded[index].after && !overtaken.contains(recorded[index].member)) {
            reversed.append(recorded[index].reversed());
        }
    }
    if (change.kind == Kind::Together && reversed.size() < recorded.size()) {
        reversed.clear();
    }
    addEdits(plan, reversed);
    plan.counts.skipped = recorded.size() - reversed.size();
    co_return plan;
}

} // namespace scoreline
