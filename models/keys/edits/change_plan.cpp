#include "models/keys/edits/change_plan.h"

#include "models/base/values/bytes.h"
#include "models/base/values/number_text.h"
#include "models/base/values/time_parsing.h"
#include "models/base/values/time_text.h"
#include "models/keys/edits/running_change.h"
#include "models/keys/patterns/recognition.h"

#include <QRegularExpression>

namespace scoreline::inline keys {
namespace {

using Kind = RecordedChange::Kind;

/// A range within both of these limits is planned member by member.
constexpr qsizetype maxPlannedOfRange = 1000;
constexpr qint64 maxPlannedBytes = 8 * maxBatchBytes;
/// The size of the next members is unknown, so a page stays short even after small ones.
constexpr qint64 maxRangePageSize = 64;
constexpr qsizetype shownEdits = 100;
/// A shorter TTL leaves too little time to notice a mistake and undo it.
constexpr std::chrono::minutes minSafeTtl{10};

/// Notes the key's expiry, which Undo needs if the change empties the key. Without PTTL it stays unknown.
Task<ChangePlan> newPlan(Session& session, KeyFacts facts, QString summary)
{
    ChangePlan plan{.key = facts.key, .summary = summary, .warnings = warningsAboutWriting(session, facts)};
    const Result<std::optional<Instant>> expiry = co_await attempt(readExpiry(session, facts.key));
    plan.expiryBefore = expiry.value_or(std::optional<Instant>());
    co_return plan;
}

void warnUnlessUndoable(ChangePlan& plan)
{
    if (!plan.isUndoable()) {
        plan.warnings.append(plan.undoNote());
    }
}

/// Warns if the key is read in the wrong unit, or else if one of these scores is in another unit.
QStringList warningsAboutScores(const KeyFacts& facts, const QList<double>& scores)
{
    // With no scores to detect it from, an undeclared unit is only the default.
    if (!facts.codec.isTime() || (!facts.guess && facts.unitSource == FactSource::Guessed)) {
        return {};
    }
    // It must remain possible to repair a key with mixed units.
    const bool hasItsUnit = facts.guess && facts.guess->timeUnitsSeen.contains(facts.codec.unit());
    QStringList warnings = hasItsUnit ? QStringList() : warningsAboutUnit(facts);
    // If the times are already small numbers, as in an exercise, one more is not a mistake.
    const bool hasSmallTimes = facts.guess && facts.guess->timeUnitsSeen.isEmpty();
    for (qsizetype index = 0; index < scores.size() && warnings.isEmpty(); ++index) {
        if (!hasSmallTimes || unitBySize(scores[index]) != Unit::Plain) {
            warnings = warningsAboutScore(scores[index], facts.codec);
        }
    }
    return warnings;
}

/// Detects a conflict before the change is recorded, so that a lost reply cannot leave an undo entry for an
/// edit that never happened.
Task<ChangePlan> planAtomic(Session& session, KeyFacts facts, QString summary, QList<MemberEdit> edits)
{
    ChangePlan plan = co_await newPlan(session, facts, summary);
    const QList<MemberEdit> present = co_await withCurrentScores(session, facts.key, edits);
    for (qsizetype index = 0; index < edits.size(); ++index) {
        if (present[index] != edits[index]) {
            co_return conflictError(edits[index]);
        }
    }
    plan.kind = Kind::Atomic;
    plan.add(edits);
    co_return plan;
}

bool isSoon(std::optional<Instant> expiry)
{
    return expiry && *expiry - localNow() <= minSafeTtl;
}

bool isLimiter(const KeyFacts& facts)
{
    return facts.isKnownAs(Role::Window) || (facts.roleIsGuess() && nameStatesRole(facts.key, Role::Window));
}

/// No warning for a limiter, or for a key that is about to expire anyway: their members are short-lived.
QStringList warningsAboutTtl(const KeyFacts& facts, Duration timeToLive, std::optional<Instant> presentExpiry)
{
    if (timeToLive >= minSafeTtl || isSoon(presentExpiry) || isLimiter(facts)) {
        return {};
    }
    return {tr("In %1 Redis would delete %2 with its %3, and Undo cannot bring them back.")
                .arg(durationText(timeToLive), previewText(facts.key), membersText(facts.members))};
}

struct RangeStart {
    QList<MemberEdit> removals;
    bool isWholeRange = false;
};

/// Each page starts at the last score read, so that concurrent removals do not shift it.
Task<RangeStart> readRangeStart(Session& session, QByteArray key, ScoreRange range, qsizetype maximum)
{
    RangeStart start;
    QSet<QByteArray> seen;
    AdaptiveCount page(1, maxRangePageSize);
    qint64 ties = 0;
    for (qint64 read = 0, bytes = 0; read <= maximum && bytes <= maxPlannedBytes && !start.isWholeRange;) {
        const Command next("ZRANGE", key, range.from, range.to, "BYSCORE", "LIMIT", ties, page.count(),
                           "WITHSCORES");
        const QList<Member> members = membersOf(co_await session.client.call(next));
        qint64 largest = 0;
        for (const Member& member : members) {
            ties = member.score == range.from ? ties + 1 : 1;
            range.from = member.score;
            largest = std::max<qint64>(largest, member.name.size());
            bytes += member.name.size();
            if (!seen.contains(member.name)) {
                seen.insert(member.name);
                start.removals.append({member.name, member.score, std::nullopt});
            }
        }
        read += members.size();
        start.isWholeRange = members.size() < page.count();
        page.adaptTo(largest);
    }
    co_return start;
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

Task<QList<MemberEdit>> withCurrentScores(Session& session, QByteArray key, QList<MemberEdit> edits)
{
    QList<MemberEdit> filled;
    while (!edits.isEmpty()) {
        const QList<MemberEdit> batch = takeEdits(edits, editsReadAtOnce);
        const QList<Command> reads =
            mapped(batch, [&](const MemberEdit& edit) { return Command("ZSCORE", key, edit.member); });
        const QList<Reply> replies = co_await session.client.callAll(reads);
        for (qsizetype index = 0; index < batch.size(); ++index) {
            filled.append({batch[index].member, replies[index].score(), batch[index].after});
        }
    }
    co_return filled;
}

Failure conflictError(const MemberEdit& edit)
{
    const QString name = previewText(edit.member, 60);
    return fail(ErrorKind::Conflict,
                edit.before ? tr("%1 has been changed or removed since it was read.").arg(name)
                            : tr("%1 is already in the set.").arg(name),
                tr("Nothing was written. Check the member, then try again."));
}

QString ChangePlan::effectText() const
{
    if (kind == Kind::Expiry) {
        return counts.skipped == 0 ? tr("The TTL will change.")
                                   : tr("The TTL has since changed or expired, so it stays as it is.");
    }
    return counts.plannedText();
}

QString ChangePlan::undoNote() const
{
    return undoes ? tr("Anything that has changed since is left as it is.") : undoNoteFor(journalBytes);
}

void ChangePlan::add(const QList<MemberEdit>& more)
{
    for (const MemberEdit& edit : more) {
        counts.count(edit);
        if (edit.before != edit.after) {
            edits.append(edit);
            journalBytes += journalBytesFor(edit.member.size());
        }
    }
}

Task<Done> ChangePlan::addBatch(QList<MemberEdit> batch)
{
    const qsizetype shown = edits.size();
    add(batch);
    const QList<MemberEdit> changing = edits.sliced(shown);
    edits = takeEdits(edits, shownEdits);
    co_return co_await batches.store(changing);
}

Result<TypedScore> TypedScore::read(const QString& text, const Clock& clock, const KeyFacts& facts)
{
    static const QRegularExpression longWholeNumber(R"(^\+?(-?[1-9]\d{15,})$)");
    return parseMoment(text)
        .and_then([&](const Moment& moment) { return clock.scoreOf(moment, facts.codec); })
        .map([&](double score) {
            TypedScore typed{score, warningsAboutScores(facts, {score})};
            const QString digits = longWholeNumber.match(text.trimmed()).captured(1);
            if (const QString stored = QString::number(score, 'f', 0);
                !digits.isEmpty() && digits != stored) {
                typed.warnings.append(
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
    ChangePlan plan = co_await planAtomic(session, facts, summary, edits);
    plan.warnings += score.warnings;
    co_return plan;
}

Task<ChangePlan> planMemberRemoval(Session& session, KeyFacts facts, Member seen)
{
    return planAtomic(session, facts, tr("Remove %1").arg(previewText(seen.name, 60)),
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
                    .warnings = warningsAboutWriting(session, facts)};
    plan.expiryBefore = co_await readExpiry(session, facts.key);
    if (timeToLive) {
        plan.expiryAfter = localNow() + *timeToLive;
        plan.warnings += warningsAboutTtl(facts, *timeToLive, plan.expiryBefore);
    }
    co_return plan;
}

Task<ChangePlan> planRemoval(Session& session, KeyFacts facts, QList<QByteArray> names)
{
    QList<MemberEdit> edits = mapped(QSet<QByteArray>(names.begin(), names.end()),
                                     [](const QByteArray& name) { return MemberEdit{.member = name}; });
    const QString what = edits.size() == 1 ? previewText(names.first(), 60) : membersText(edits.size());
    ChangePlan plan = co_await newPlan(session, facts, tr("Remove %1").arg(what));
    edits = co_await withCurrentScores(session, facts.key, edits);
    plan.add(edits);
    warnUnlessUndoable(plan);
    co_return plan;
}

Task<ChangePlan> planRangeRemoval(Session& session, KeyFacts facts, ScoreRange range)
{
    if (range.from > range.to) {
        co_return fail(ErrorKind::BadInput, tr("The range ends before it starts."),
                       tr("Give the earlier end first."));
    }
    const Reply count = co_await session.client.call(Command("ZCOUNT", facts.key, range.from, range.to));
    const qsizetype wanted = count.integer > maxPlannedOfRange ? shownEdits : maxPlannedOfRange;
    const RangeStart start = co_await readRangeStart(session, facts.key, range, wanted);
    const QString summary =
        tr("Remove from %1 to %2").arg(facts.codec.pointText(range.from), facts.codec.pointText(range.to));
    ChangePlan plan = co_await newPlan(session, facts, summary);
    plan.add(start.removals);
    if (!start.isWholeRange && count.integer > start.removals.size()) {
        plan.removedRange = range;
        plan.counts = ChangeCounts{.removed = count.integer};
        plan.journalBytes = plan.journalBytes / start.removals.size() * count.integer;
    }
    plan.warnings += warningsAboutScores(facts, {range.from, range.to});
    warnUnlessUndoable(plan);
    co_return plan;
}

Task<ChangePlan> planImport(Session& session, KeyFacts facts, EditBatches members)
{
    ChangePlan plan = co_await newPlan(session, facts, QString());
    QStringList warnings;
    for (qsizetype number = 0; number < members.size(); ++number) {
        QList<MemberEdit> edits = co_await members.load(number);
        if (facts.members > 0) {
            edits = co_await withCurrentScores(session, facts.key, edits);
        }
        if (warnings.isEmpty()) {
            const QList<double> scores = mapped(edits, [](const MemberEdit& edit) { return *edit.after; });
            warnings = warningsAboutScores(facts, scores);
        }
        co_await plan.addBatch(edits);
    }
    plan.summary = tr("Import %1").arg(membersText(plan.counts.changed() + plan.counts.skipped));
    plan.warnings += warnings;
    if (isSoon(plan.expiryBefore) && !isLimiter(facts)) {
        plan.warnings.append(
            tr("%1 expires in %2, and the imported members will expire with it. Remove its TTL first.")
                .arg(previewText(facts.key), durationText(*plan.expiryBefore - localNow())));
    }
    warnUnlessUndoable(plan);
    co_return plan;
}

} // namespace scoreline::inline keys
