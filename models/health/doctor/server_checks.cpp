#include "models/health/doctor/server_checks.h"

#include "models/base/values/bytes.h"
#include "models/base/values/number_text.h"
#include "models/base/values/time_text.h"
#include "models/server/redis/key_slots.h"

namespace scoreline::health {

namespace {

constexpr Duration toleratedSkew = 2s;
constexpr qint64 minForHotSlot = 20;
constexpr qint64 nearlyFullPercent = 85;
constexpr qint64 criticalPercent = 95;

Fact atStake(const KeySummary::Keys& keys)
{
    return {tr("Affected keys"), keysText(keys.largest, keys.count)};
}

QList<Fact> withNode(const ServerEvidence& server, QList<Fact> evidence)
{
    if (server.node) {
        evidence.prepend({tr("Node"), server.node->text()});
    }
    return evidence;
}

Verdict checkPersistence(const ServerEvidence& server, const KeySummary::Keys& keys)
{
    const Result<bool> appends = server.hasAppendOnlyFile();
    const Result<QByteArray> snapshots = server.value("save");
    if (appends.value_or(false) || !snapshots.value_or(QByteArray()).isEmpty()) {
        return {};
    }
    if (!appends || !snapshots) {
        return fail(snapshots ? appends.error() : snapshots.error());
    }
    return Finding{
        .severity = Severity::Note,
        .message = tr("The server saves nothing to disk. A restart loses its queues and expiration indexes."),
        .remedy = tr("Set appendonly yes, or be able to rebuild these keys from their records."),
        .evidence = withNode(server, {{"appendonly", "no"}, {"save", tr("off")}, atStake(keys)}),
        .view = "checklist"};
}

Verdict checkMemory(const ServerEvidence& server)
{
    const Result<QByteArray> policy = server.value("maxmemory_policy");
    // A cache is meant to be full.
    if (server.value("maxmemory") == QByteArray("0") || (policy && *policy != "noeviction")) {
        return {};
    }
    const Result<ServerMemory> memory = server.memory();
    if (!memory) {
        return fail(memory.error());
    }
    const qint64 used = server.value("used_memory")->toLongLong();
    const qint64 limit = std::max<qint64>(server.value("maxmemory")->toLongLong(), 1);
    const qint64 percent = 100 * used / limit;
    if (percent < nearlyFullPercent) {
        return {};
    }
    return Finding{
        .severity = percent >= criticalPercent ? Severity::Critical : Severity::Warning,
        .message = tr("The server uses %1% of maxmemory. At the limit it refuses every write that needs "
                      "memory, so no job can be added.")
                       .arg(percent),
        .remedy = tr("Remove what is no longer needed, such as finished jobs, or raise maxmemory."),
        .evidence = withNode(server, {{tr("Used"), byteSizeText(used)},
                                      {tr("Limit"), byteSizeText(limit)},
                                      {tr("Policy"), "noeviction"}}),
        .view = "capacity"};
}

void examineEviction(const ServerEvidence& server, const KeySummary& summary, Diagnosis& diagnosis)
{
    const Result<QByteArray> limit = server.value("maxmemory");
    const Result<QByteArray> policy = server.value("maxmemory_policy");
    if (!limit || !policy) {
        diagnosis.add("evictable", summary.durable.largest, fail(limit ? policy.error() : limit.error()));
        return;
    }
    if (limit->toLongLong() == 0 || *policy == "noeviction") {
        return;
    }
    const KeySummary::Keys& keys = policy->startsWith("volatile") ? summary.durableWithTtl : summary.durable;
    if (keys.count > 0) {
        diagnosis.add(
            "evictable", keys.largest,
            Finding{.severity = Severity::Critical,
                    .message =
                        tr("At its memory limit, the server may evict a whole queue or expiration index."),
                    .remedy = tr("Set maxmemory-policy noeviction, or move these keys to a server that is "
                                 "not used as a cache."),
                    .evidence = withNode(server, {{tr("Policy"), previewText(*policy)},
                                                  {tr("Limit"), byteSizeText(limit->toLongLong())},
                                                  atStake(keys)}),
                    .view = "checklist"});
    } else if (summary.ttlProblem) {
        diagnosis.add("evictable", summary.durable.largest, fail(*summary.ttlProblem));
    }
}

Verdict checkOwnClock(std::optional<Duration> lead, const KeySummary::Keys& keys)
{
    if (!lead) {
        return fail(ErrorKind::CommandDenied, tr("The server's clock cannot be read."),
                    tr("Ask for the ACL rule +time."));
    }
    if (std::chrono::abs(*lead) < toleratedSkew) {
        return {};
    }
    const QString skew = durationText(*lead);
    return Finding{.message = (*lead > 0s ? tr("The server's clock is %1 ahead of this machine's.")
                                          : tr("The server's clock is %1 behind this machine's."))
                                  .arg(skew),
                   .remedy = tr("Synchronize both clocks with NTP, and have writers take timestamps from the "
                                "server's TIME command."),
                   .evidence = {{tr("Difference"), skew}, atStake(keys)}};
}

Verdict checkHashTag(const QByteArray& tag, const KeySummary::Keys& keys, qint64 allKeys, bool isCluster)
{
    if (keys.count < minForHotSlot || keys.count * 2 <= allKeys) {
        return {};
    }
    return Finding{.severity = isCluster ? Severity::Warning : Severity::Note,
                   .message =
                       tr("%1 of %2 keys share the hash tag {%3}. In a cluster, one primary serves them all.")
                           .arg(countText(keys.count), countText(allKeys), previewText(tag, 60)),
                   .remedy = tr("Share a tag only among keys that one command or script uses together."),
                   .evidence = {{tr("Slot"), QString::number(slotOf(keys.largest))}, atStake(keys)},
                   .view = "hot-keys"};
}

} // namespace

void KeySummary::Keys::add(const QByteArray& key, qint64 members)
{
    ++count;
    if (members > maxMembers) {
        largest = key;
        maxMembers = members;
    }
}

void KeySummary::addQueue(const QByteArray& key)
{
    all.add(key, 0);
    durable.add(key, 0);
}

void KeySummary::add(const KeyEvidence& key)
{
    const KeyFacts& facts = key.facts;
    ++keyCount;
    all.add(facts.key, facts.members);
    const bool isDurable = key.is(Role::Queue) || key.is(Role::Expiry);
    if (isDurable) {
        durable.add(facts.key, facts.members);
        if (!key.ttl) {
            ttlProblem = key.ttl.error();
        } else if (*key.ttl >= 0) {
            durableWithTtl.add(facts.key, facts.members);
        }
    }
    if (facts.codec.isTime() && (isDurable || key.is(Role::Window))) {
        timed.add(facts.key, facts.members);
    }
    // A queue library needs its keys in one slot.
    if (const QByteArray tag = hashTagOf(facts.key);
        !tag.isEmpty() && (!key.isThirdParty() || key.is(Role::Window))) {
        byHashTag[tag].add(facts.key, facts.members);
    }
}

void examineNode(const ServerEvidence& server, const KeySummary& summary, Diagnosis& diagnosis)
{
    diagnosis.add("near-maxmemory", summary.all.largest, checkMemory(server));
    if (summary.durable.count == 0) {
        return;
    }
    if (server.isReplica) {
        for (const char* id : {"no-persistence", "evictable"}) {
            diagnosis.add(id, summary.durable.largest,
                          fail(ErrorKind::BadInput,
                               tr("This server is a replica, and the primary's settings are what matter."),
                               tr("Check the primary.")));
        }
        return;
    }
    diagnosis.add("no-persistence", summary.durable.largest, checkPersistence(server, summary.durable));
    examineEviction(server, summary, diagnosis);
}

void examineScope(const KeySummary& summary, std::optional<Duration> lead, bool isCluster,
                  Diagnosis& diagnosis)
{
    const bool isListedAsDenied =
        !lead &&
        std::any_of(diagnosis.unchecked.cbegin(), diagnosis.unchecked.cend(), [](const Unchecked& check) {
            return check.id == "clock-skew" && check.reason.isDenied();
        });
    if (summary.timed.count > 0 && !isListedAsDenied) {
        diagnosis.add("clock-skew", summary.timed.largest, checkOwnClock(lead, summary.timed));
    }
    for (auto tag = summary.byHashTag.begin(); tag != summary.byHashTag.end(); ++tag) {
        diagnosis.add("hot-slot", tag->largest, checkHashTag(tag.key(), *tag, summary.keyCount, isCluster));
    }
}

} // namespace scoreline::health
