#include "models/health/doctor/leak.h"

#include "models/base/values/number_text.h"
#include "models/base/values/time_text.h"
#include "models/health/capacity/growth.h"
#include "models/health/doctor/checks.h"

namespace scoreline::health {

using namespace history;

namespace {

using Kind = LeakAnswer::Verdict;

constexpr Duration recentTime = std::chrono::hours(24);
/// A set whose oldest member is younger than this is either trimmed or new.
constexpr Duration newKeyAge = std::chrono::hours(1);
/// If members are older than this many TTLs, the TTL is being renewed and removes nothing.
constexpr int ttlsTolerated = 3;
/// A smaller drop can be chance.
constexpr qint64 minPercentLost = 10;

LeakAnswer noSign(const QString& reason)
{
    return {Kind::NoSign, tr("No sign of a leak."), reason};
}

LeakAnswer cannotTell(const QString& reason)
{
    return {Kind::Unknown, tr("Cannot tell yet whether this key is leaking."), reason};
}

QString trimmingRemedy(const KeyEvidence& key)
{
    return key.isThirdParty()
               ? tr("A queue library keeps finished jobs unless it is configured to remove them.")
               : tr("Make sure that something removes old members, or sweep them.");
}

LeakAnswer leaksUnlessTrimmed(const KeyEvidence& key, const QString& reason)
{
    return {Kind::Possible, tr("This key leaks unless something trims it."), reason, trimmingRemedy(key)};
}

/// A limiter, an expiration index and a queue each define when a member should be gone.
std::optional<LeakAnswer> judgeByRole(const KeyEvidence& key)
{
    std::optional<Error> denial;
    for (const auto check : {checkNeverPruned, checkNoTtl, checkOverdue}) {
        const Verdict verdict = check(key);
        if (verdict && *verdict) {
            const QString guess =
                key.facts.roleIsGuess() ? u' ' + tr("Its role was guessed from its name.") : QString();
            return LeakAnswer{Kind::Leaking,
                              key.is(Role::Queue) ? tr("Jobs are piling up in this key.")
                                                  : tr("This key is leaking."),
                              (*verdict)->message + guess, (*verdict)->remedy};
        }
        denial = !verdict && verdict.error().isDenied() ? verdict.error() : denial;
    }
    return denial ? std::optional(cannotTell(denial->message())) : std::nullopt;
}

std::optional<LeakAnswer> judgeByTrend(const KeyEvidence& key)
{
    // checkGrowing() exempts an index, which may grow by design. Here, that growth is the question.
    const Verdict verdict = key.is(Role::Window) ? checkGrowing(key) : checkGrowth(key, false);
    if (!verdict || !*verdict) {
        return std::nullopt;
    }
    return LeakAnswer{Kind::Possible, tr("This key keeps growing."), (*verdict)->message,
                      trimmingRemedy(key)};
}

std::optional<LeakAnswer> clearByRole(const KeyEvidence& key)
{
    // Without the window's length, nothing has checked that old requests are pruned.
    if (key.is(Role::Window) && key.window() && key.ttl.value_or(-1) >= 0) {
        return noSign(tr("The key expires in %1 unless a request renews its TTL.")
                          .arg(durationText(std::chrono::milliseconds(*key.ttl))));
    }
    const Probes probes = queueProbes(key);
    if (probes.isEmpty() || probes.first().first != Probe::Late) {
        return std::nullopt;
    }
    return noSign(key.is(Role::Queue) ? tr("No job in this set is long overdue.")
                                      : tr("No member is long past its expiry."));
}

bool hasLostMembers(const LeakEvidence& evidence)
{
    const qint64 lost = evidence.membersAtFirst - evidence.key.facts.members;
    return evidence.isOldestRemoved ||
           lost * 100 >= std::max<qint64>(evidence.membersAtFirst, 1) * minPercentLost;
}

/// True if the scores show when the members were added.
bool hasAges(const KeyEvidence& key)
{
    return key.facts.codec.isTime() && key.facts.extent && key.now && key.facts.extent->from <= *key.now;
}

std::optional<LeakAnswer> judgeByTtl(const KeyEvidence& key)
{
    if (key.ttl.value_or(-1) < 0) {
        return std::nullopt;
    }
    const Duration left = std::chrono::milliseconds(*key.ttl);
    if (hasAges(key)) {
        const ScoreRange extent = *key.facts.extent;
        const double ttlAtLastWrite = key.facts.codec.lengthOf(left) + std::max(*key.now - extent.to, 0.0);
        if (*key.now - extent.from > ttlsTolerated * ttlAtLastWrite) {
            return leaksUnlessTrimmed(
                key, tr("Its oldest member is from %1, though the key expires in %2. A TTL that keeps being "
                        "renewed never removes old members.")
                         .arg(key.facts.codec.relativeText(extent.from, *key.now), durationText(left)));
        }
    }
    return noSign(tr("The key expires in %1 unless its TTL is renewed.").arg(durationText(left)));
}

std::optional<LeakAnswer> judgeByAge(const KeyEvidence& key, qint64 gain)
{
    const KeyFacts& facts = key.facts;
    const Result<Tally> recent = key.tally(Probe::Recent);
    if (!hasAges(key)) {
        return std::nullopt;
    }
    if (!recent || !key.ttl) {
        return cannotTell((recent ? key.ttl.error() : recent.error()).message());
    }
    if (gain <= 0 && *key.now - facts.extent->from < facts.codec.lengthOf(newKeyAge)) {
        return cannotTell(tr("Its oldest member is from %1, so the key is either trimmed or new.")
                              .arg(facts.codec.relativeText(facts.extent->from, *key.now)));
    }
    if (recent->count == 0 && facts.extent->to < *key.now) {
        return LeakAnswer{Kind::NoSign, tr("This key is not growing."),
                          tr("Its newest member is from %1. The key stays until something deletes it.")
                              .arg(facts.codec.relativeText(facts.extent->to, *key.now))};
    }
    const QString ages = tr("Its oldest member is from %1, and %2 from the last day.")
                             .arg(facts.codec.relativeText(facts.extent->from, *key.now),
                                  countText(recent->count, tr("%1 is"), tr("%1 are")));
    return leaksUnlessTrimmed(
        key,
        ages + u' ' +
            (gain > 0 ? tr("It has grown by %1 since you opened it, and the oldest member is still there.")
                            .arg(countText(gain))
                      : tr("No removals have been seen.")));
}

} // namespace

Task<LeakEvidence> readLeakEvidence(Session& session, KeyFacts facts, std::optional<LeakEvidence> before)
{
    LeakEvidence evidence = before.value_or(LeakEvidence{.membersAtFirst = facts.members});
    KeyEvidence key{.facts = facts, .now = session.clock.now(facts.codec)};
    Probes probes = limiterProbes(key) + queueProbes(key);
    probes.removeIf([](const auto& probe) { return probe.first == Probe::InWindow; });
    if (key.now && facts.codec.isTime()) {
        probes.append({Probe::Recent, {*key.now - facts.codec.lengthOf(recentTime), *key.now}});
    }
    QList<Command> reads{Command("PTTL", facts.key),
                         evidence.oldestAtFirst ? Command("ZSCORE", facts.key, *evidence.oldestAtFirst)
                                                : Command("ZRANGE", facts.key, 0, 0, "WITHSCORES")};
    for (const auto& [probe, range] : std::as_const(probes)) {
        reads << Command("ZCOUNT", facts.key, range.from, range.to);
        // Only the checks for old members show an example, and a library's member can be a whole job.
        if (probe != Probe::Recent) {
            reads << Command("ZRANGE", facts.key, range.from, range.to, "BYSCORE", "LIMIT", 0, 1,
                             "WITHSCORES");
        }
    }
    QList<Result<Reply>> replies = co_await session.sizes.readEach(reads);
    for (const Result<Reply>& reply : std::as_const(replies)) {
        if (!reply && !reply.error().isDenied()) {
            co_return fail(reply.error());
        }
    }
    key.ttl = replies.takeFirst().map([](const Reply& left) { return left.integer; });
    if (const Result<Reply> oldest = replies.takeFirst(); oldest && evidence.oldestAtFirst) {
        evidence.isOldestRemoved = evidence.isOldestRemoved || oldest->isNil();
    } else if (oldest && oldest->size() > 0 && facts.codec.isTime()) {
        evidence.oldestAtFirst = membersOf(*oldest).first().name;
    }
    for (const auto& [probe, range] : std::as_const(probes)) {
        Result<Tally> tally =
            replies.takeFirst().map([](const Reply& count) { return Tally{count.integer}; });
        if (probe != Probe::Recent) {
            const Result<Reply> first = replies.takeFirst();
            tally = tally.and_then([&](const Tally& counted) {
                // The members may have been removed between the two commands.
                return first.map([&](const Reply& page) {
                    return page.size() == 0 ? Tally() : Tally{counted.count, membersOf(page).first()};
                });
            });
        }
        key.tallies[probe] = tally;
    }
    key.runningTime = session.clock.runningTime();
    evidence.key = key;
    co_return evidence;
}

LeakAnswer judgeLeak(const LeakEvidence& evidence)
{
    const KeyEvidence& key = evidence.key;
    if (key.facts.members == 0) {
        return noSign(tr("The key is empty, and so does not exist."));
    }
    const QList<Sample> samples = key.history.value_or(QList<Sample>());
    for (const std::optional<LeakAnswer>& answer : {judgeByRole(key), judgeByTrend(key), clearByRole(key)}) {
        if (answer) {
            return *answer;
        }
    }
    if (hasLostMembers(evidence) || !cleanupsIn(samples).isEmpty()) {
        return noSign(tr("Members are being removed from it."));
    }
    for (const std::optional<LeakAnswer>& answer :
         {judgeByTtl(key), judgeByAge(key, key.facts.members - evidence.membersAtFirst)}) {
        if (answer) {
            return *answer;
        }
    }
    const Result<Growth> growth = growthOf(samples);
    return growth ? noSign(tr("The count is not rising much: %1.").arg(trendText(growth)))
                  : cannotTell(tr("The scores give no answer, and a trend needs %1 of samples.")
                                   .arg(durationText(minTimeForGrowth)));
}

} // namespace scoreline::health
