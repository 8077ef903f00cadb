#include "models/indexes/retention/sweep_preview.h"

#include "models/base/async/concurrent_task.h"
#include "models/base/values/number_text.h"
#include "models/indexes/retention/record_scripts.h"

#include <QMap>

#include <cmath>

namespace scoreline::indexes {
namespace {

constexpr qint64 sampledExpired = 200;
constexpr qint64 sampledOldest = 20;
constexpr qint64 sampledNewest = 50;
constexpr qint64 minPercentPresent = 5;
/// Tolerates one new expired member per this many previewed, so that a busy index can still be swept.
constexpr qint64 previewedPerToleratedArrival = 100;
/// Smaller, because the time for which a refreshed record is missing grows with the batch.
constexpr qint64 batchSizeAcrossSlots = 100;

/// Across slots, a record is copied so that it can be restored.
bool copiesRecords(const SweepPlan& plan)
{
    return plan.action == SweepAction::Archive || plan.crossesSlots;
}

bool isUnsupported(const SweepPlan& plan, const SweepRow& row)
{
    return copiesRecords(plan) && row.record.presence == Presence::Present &&
           !canArchiveType(row.record.type);
}

std::optional<Duration> offsetFromNow(const Clock& clock, const SweepPlan& plan, const Moment& cutoff)
{
    const std::optional<Instant> time = plan.facts.codec.instantOf(plan.cutoff);
    if (!plan.facts.codec.isTime() || !time || clock.source() == Clock::Source::Manual) {
        return std::nullopt;
    }
    const auto* fromNow = std::get_if<FromNow>(&cutoff);
    return fromNow != nullptr ? fromNow->offset : *time - clock.runningTime();
}

Task<qint64> estimateIndexBytes(Session& session, SweepPlan plan)
{
    const Command measure("MEMORY", "USAGE", plan.facts.key, "SAMPLES", sampledExpired);
    const Reply memory = co_await session.permissions.read(measure);
    const auto members = static_cast<double>(std::max(plan.facts.members, plan.selected));
    co_return std::llround(static_cast<double>(memory.integer) * static_cast<double>(plan.selected) /
                           members);
}

/// The oldest members alone would mislead, because their records are the most likely to be gone.
Task<QList<Member>> spreadSample(Session& session, SweepPlan plan, QList<Member> oldest)
{
    if (plan.selected <= sampledExpired) {
        co_return oldest;
    }
    const qint64 steps = session.sizes.fitting(plan.facts.key, sampledExpired - sampledOldest);
    QList<Command> reads;
    for (qint64 step = 1; step <= steps; ++step) {
        const qint64 rank = sampledOldest - 1 + step * (plan.selected - sampledOldest) / steps;
        reads << Command("ZRANGE", plan.facts.key, rank, rank, "WITHSCORES");
    }
    const QList<Reply> replies = co_await session.client.callAll(reads);
    QList<Member> sample = oldest.mid(0, sampledOldest);
    for (const Reply& reply : replies) {
        sample += membersOf(reply);
    }
    // The ranks may have shifted since they were counted.
    sample.removeIf([&](const Member& member) { return member.score > plan.cutoff; });
    co_return sample;
}

Task<QList<SweepRow>> readSweepRows(Session& session, SweepPlan plan, QList<Member> members)
{
    QList<SweepRow> rows;
    QList<RecordLocation> places;
    for (const Member& member : members) {
        rows.append({.member = member, .place = plan.recordOf(member.name)});
        if (rows.last().place) {
            places.append(*rows.last().place);
        }
    }
    QList<RecordSummary> summaries = co_await summarizeRecords(session, places);
    for (SweepRow& row : rows) {
        if (row.place) {
            row.record = summaries.takeFirst();
        }
    }
    co_return rows;
}

std::optional<qint64> estimateRecordBytes(const SweepPlan& plan)
{
    double bytes = 0;
    for (const SweepRow& row : plan.sample) {
        if (row.record.presence == Presence::Present && !row.record.bytes) {
            return std::nullopt;
        }
        bytes += plan.keeps(row) ? 0 : static_cast<double>(row.record.bytes.value_or(0));
    }
    const auto sampled = static_cast<double>(std::max<qsizetype>(plan.sample.size(), 1));
    return std::llround(bytes / sampled * static_cast<double>(plan.selected));
}

/// Includes the newest members: if their records exist, the mapping is right and old ones are orphans.
std::optional<QString> warningAboutMapping(const QList<SweepRow>& rows)
{
    qint64 judged = 0;
    qint64 present = 0;
    for (const SweepRow& row : rows) {
        judged += !row.place || row.record.presence != Presence::Unknown ? 1 : 0;
        present += row.record.presence == Presence::Present ? 1 : 0;
    }
    // If most records cannot be read, the rest are too few to judge the mapping.
    if (present * 100 >= judged * minPercentPresent || 2 * judged < rows.size()) {
        return {};
    }
    return tr("Under this mapping, %1 of %2 sampled members have a record, so the mapping may be wrong.")
        .arg(countText(present), countText(judged));
}

QStringList warningsAboutKey(const Session& session, const SweepPlan& plan)
{
    const KeyFacts& facts = plan.facts;
    QStringList warnings = facts.codec.isTime() ? warningsAboutUnit(facts) : QStringList();
    const Unit cutoffUnit = unitBySize(plan.cutoff);
    if (warnings.isEmpty() && facts.guess && cutoffUnit != Unit::Plain &&
        !facts.guess->timeUnitsSeen.contains(cutoffUnit)) {
        warnings.append(tr("The cutoff is in %1, but the scores look like %2.")
                            .arg(unitText(cutoffUnit), unitText(facts.guess->unit)));
    }
    const bool isPastAllDates =
        cutoffUnit == Unit::Plain && std::isfinite(plan.cutoff) && plan.isCutoffInFuture;
    if (facts.codec.isTime() && isPastAllDates && session.clock.source() != Clock::Source::Manual) {
        warnings.append(tr("The cutoff does not look like a timestamp in any unit."));
    }
    const auto meansNever = [](const SweepRow& row) {
        return row.member.score == 0 || row.member.score == -1;
    };
    if (facts.codec.isTime() && std::ranges::any_of(plan.sample, meansNever)) {
        warnings.append(tr("Some members have the score 0 or -1, which often means that they never expire."));
    }
    if (facts.hasQueueLayout) {
        warnings.append(tr("This is a job queue: a sweep would drop jobs that are due."));
    }
    if (facts.role == Role::Index && plan.selected == facts.members) {
        warnings.append(tr(
            "This seems to be a time index, not an expiration index, and the cutoff includes every member."));
    }
    return warnings;
}

} // namespace

QString SweepPlan::recordText(const SweepRow& row) const
{
    if (!row.place) {
        return facts.pattern.records ? tr("does not fit the mapping") : tr("not checked");
    }
    return row.record.text();
}

SweepOutcome SweepPlan::outcomeOf(const SweepRow& row) const
{
    using enum SweepOutcome;
    if (action == SweepAction::RemoveFromIndex) {
        return row.record.presence == Presence::Missing ? Remove : RemoveButKeepRecord;
    }
    if (keeps(row)) {
        const SweepOutcome unsupported = action == SweepAction::Archive ? KeepNotArchivable : KeepNotCopyable;
        return isUnsupported(*this, row) ? unsupported : Keep;
    }
    if (row.record.presence != Presence::Present) {
        return Remove;
    }
    // Memory usage only approximates the size of the values.
    if (copiesRecords(*this) && row.record.bytes.value_or(0) > maxArchivedRecordBytes) {
        return KeepIfTooLarge;
    }
    return action == SweepAction::Delete ? DeleteAndRemove : ArchiveAndRemove;
}

QString SweepPlan::outcomeTextOf(const SweepRow& row) const
{
    return QStringList{tr("remove from index"),
                       tr("remove from index, keep record"),
                       tr("delete record and member"),
                       tr("archive, then delete"),
                       tr("keep"),
                       tr("keep: cannot be archived"),
                       tr("keep: cannot be copied"),
                       tr("keep, if over %1").arg(byteSizeText(maxArchivedRecordBytes))}
        .at(static_cast<qsizetype>(outcomeOf(row)));
}

bool SweepPlan::keeps(const SweepRow& row) const
{
    return deletes() && (!row.place || row.record.presence == Presence::Unknown || isUnsupported(*this, row));
}

qint64 SweepPlan::batchSize() const
{
    qint64 nameBytes = 1;
    for (const SweepRow& row : sample) {
        nameBytes += row.member.name.size();
    }
    return std::clamp<qint64>(maxBatchBytes * std::max<qint64>(sample.size(), 1) / nameBytes, 1,
                              crossesSlots ? batchSizeAcrossSlots : sweepBatchSize);
}

std::optional<qint64> SweepPlan::bytesFreed() const
{
    if (deletes() ? !recordBytes : !indexBytes) {
        return std::nullopt;
    }
    return recordBytes.value_or(0) + indexBytes.value_or(0);
}

QString SweepPlan::slotsText() const
{
    if (!crossesSlots) {
        return {};
    }
    return tr(
        "Records are in other cluster slots than the index, so each is copied before it is deleted. If its "
        "expiry changes meanwhile, the record is briefly missing and is then restored from the copy.");
}

std::optional<RecordLocation> SweepPlan::recordOf(const QByteArray& member) const
{
    std::optional<RecordLocation> place = facts.recordOf(member);
    return place && place->key == facts.key ? std::nullopt : place;
}

qint64 SweepPlan::sampledWith(Presence presence) const
{
    return std::ranges::count_if(
        sample, [&](const SweepRow& row) { return row.place && row.record.presence == presence; });
}

QString SweepPlan::rulesNeeded() const
{
    static const QMap<QByteArray, QString> readers{
        {"string", " +get"}, {"hash", " +hscan"}, {"list", " +lrange"}, {"set", " +sscan"}};
    static const QMap<QByteArray, QString> writers{{"string", " +set"}, {"hash", " +hset"},
                                                   {"field", " +hset"}, {"list", " +rpush"},
                                                   {"set", " +sadd"},   {"zset", " +zadd"}};
    QString rules = QStringLiteral("+eval +evalsha +zcount +zrange +zscore +zrem");
    if (deletes()) {
        rules += facts.pattern.records->hash() ? " +hget +hdel" : " +type +unlink";
    }
    if (copiesRecords(*this)) {
        rules += crossesSlots ? " +pttl +pexpire" : " +pttl";
        for (const SweepRow& row : sample) {
            for (const QString& rule : {readers.value(row.record.type),
                                        crossesSlots ? writers.value(row.record.type) : QString()}) {
                rules += rules.contains(rule) ? QString() : rule;
            }
        }
    }
    return rules;
}

Task<std::optional<QStringList>> findDeniedRules(Session& session, SweepPlan plan)
{
    static const Script script("retention/denied");
    const Command ask(script, {plan.facts.key}, plan.rulesNeeded().remove(u'+').toLatin1().split(' '));
    const Reply reply = co_await session.client.call(ask);
    const QStringList denied =
        mapped(reply.items, [](const Reply& command) { return u'+' + QString::fromLatin1(command.bytes); });
    co_return reply.isNil() ? std::nullopt : std::optional(denied);
}

Result<Done> checkSameServer(const SweepPlan& plan, const ServerFingerprint& now)
{
    if (isAnotherServer(plan.server, now)) {
        return fail(ErrorKind::SafetyStop,
                    tr("The address now points to a different server than the one that was previewed."),
                    tr("Nothing was swept there. Preview the sweep again if it is meant for this server."));
    }
    return Done{};
}

Task<Done> checkStillCurrent(Session& session, SweepPlan plan)
{
    const ServerFingerprint server = co_await readFingerprint(session);
    co_await checkSameServer(plan, server);
    const Reply count = co_await session.client.call(Command("ZCOUNT", plan.facts.key, "-inf", plan.cutoff));
    if (count.integer > plan.selected + plan.selected / previewedPerToleratedArrival) {
        co_return fail(ErrorKind::SafetyStop,
                       tr("The index has changed since the preview: %1 members are expired, not %2.")
                           .arg(countText(count.integer), countText(plan.selected)),
                       tr("Nothing was swept. Check the new preview."));
    }
    co_return Done{};
}

Task<SweepPlan> previewSweep(Session& session, KeyFacts facts, SweepAction action, Moment cutoff)
{
    if (action != SweepAction::RemoveFromIndex && !facts.pattern.records) {
        co_return fail(ErrorKind::BadInput, tr("No record key pattern is set for this index."),
                       tr("To delete each member's record too, enter a record key pattern such as "
                          "shop:session:*. Otherwise, only remove the members from the index."));
    }
    if (facts.mayBeGeohashes() && !facts.codec.isTime() && !std::holds_alternative<RawScore>(cutoff)) {
        co_return fail(ErrorKind::SafetyStop, facts.unitReason, tr("Nothing was swept."));
    }
    SweepPlan plan{.facts = facts, .action = action};
    plan.cutoff = co_await session.clock.scoreOf(cutoff, facts.codec);
    plan.isCutoffInFuture = plan.cutoff > session.clock.now(facts.codec).value_or(infiniteScore);
    plan.cutoffFromNow = offsetFromNow(session.clock, plan, cutoff);
    MemberSizes& sizes = session.sizes;
    const QList<Command> reads{Command("ZCOUNT", facts.key, "-inf", plan.cutoff),
                               Command("ZRANGE", facts.key, "-inf", plan.cutoff, "BYSCORE", "LIMIT", 0,
                                       sizes.fitting(facts.key, sampledExpired), "WITHSCORES"),
                               Command("ZRANGE", facts.key, "+inf", exclusiveBound(plan.cutoff), "BYSCORE",
                                       "REV", "LIMIT", 0, sizes.fitting(facts.key, sampledNewest),
                                       "WITHSCORES")};
    const Origin origin = co_await currentOrigin();
    ConcurrentTask<ServerFingerprint> identifying(readFingerprint(session), origin);
    const QList<Reply> replies = co_await sizes.readAll(reads);
    plan.server = co_await identifying.join();
    plan.selected = replies[0].integer;
    if (facts.members > 0) {
        plan.warnings = warningsAboutSweep(session, facts, plan.cutoff, cutoff == Moment(FromNow()));
    }
    if (plan.selected == 0) {
        co_return plan;
    }
    const QList<Member> expired = co_await spreadSample(session, plan, membersOf(replies[1]));
    ConcurrentTask<qint64> memorySample(estimateIndexBytes(session, plan), origin);
    const QList<SweepRow> rows = co_await readSweepRows(session, plan, expired + membersOf(replies[2]));
    plan.sample = rows.first(expired.size());
    plan.warnings += warningsAboutKey(session, plan);
    plan.indexBytes = valueOf(co_await attempt(memorySample.join()));
    plan.memoryUnknownReason = session.permissions.memoryUnknownReason();
    if (plan.deletes()) {
        plan.crossesSlots = std::ranges::any_of(rows, [&](const SweepRow& row) {
            return row.place && areInDifferentSlots(session, facts.key, row.place->key);
        });
        plan.recordBytes = estimateRecordBytes(plan);
        plan.mappingWarning = warningAboutMapping(rows);
        if (plan.mappingWarning) {
            plan.warnings.append(*plan.mappingWarning);
        }
    }
    co_return plan;
}

} // namespace scoreline::indexes
