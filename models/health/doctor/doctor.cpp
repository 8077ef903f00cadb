#include "models/health/doctor/doctor.h"

#include "models/health/doctor/checks.h"
#include "models/health/doctor/queue_findings.h"
#include "models/health/doctor/server_checks.h"
#include "models/health/doctor/stored_limiters.h"
#include "models/queues/descriptions/queue_names.h"
#include "models/queues/discovery/queue_finder.h"
#include "models/queues/job_source_factory.h"
#include "models/server/redis/key_slots.h"

namespace scoreline::health {

namespace {

constexpr qsizetype keysPerRound = 50;

struct KeyCheck {
    QString id;
    Verdict (*check)(const KeyEvidence&);
    /// `nullptr` for a check that covers all members of every key.
    std::optional<Coverage> (*coverageOf)(const KeyEvidence&) = nullptr;
};

const QList<KeyCheck>& keyChecks()
{
    static const QList<KeyCheck> checks{
        {"no-ttl", checkNoTtl, coverageOfLimiter},
        {"ttl-shorter-than-window", checkShortTtl, coverageOfLimiter},
        {"ttl-longer-than-window", checkLongTtl, coverageOfLimiter},
        {"never-pruned", checkNeverPruned, coverageOfLimiter},
        {"member-is-score", checkMemberIsScore, coverageOfMemberIsScore},
        {"mixed-units", checkMixedUnits},
        {"precision-lost", checkPrecision},
        {"overdue", checkOverdue, coverageOfOverdue},
        {"orphans", checkOrphans, coverageOfOrphans},
        {"growing", checkGrowing},
        {"never-trimmed", checkNeverTrimmed, coverageOfTrimming},
        {"over-plan", checkOverPlan, coverageOfPlan},
        {"hot-key", checkHotKey},
        {"clock-skew", checkWritersClocks},
        {"composite-members", checkCompositeMembers, coverageOfCompositeMembers}};
    return checks;
}

/// A scan cannot distinguish the lanes of a queue with a hash tag from other sets.
bool isLaneOf(const QSet<QByteArray>& queues, const QByteArray& key)
{
    const QList<QByteArray> lanes{"leases", "done", "dead"};
    return std::ranges::any_of(lanes, [&](const QByteArray& lane) {
        const std::optional<QByteArray> owner = ownerOfCompanion(key, lane);
        return owner && queues.contains(*owner);
    });
}

/// Expects keys sorted by name, which puts a queue before its lanes.
struct Examination {
    Examination(const Session& server, const KeyFamilies& allKeys, const QList<QueueAddress>& found)
        : session(server), families(allKeys), grouping(allKeys)
    {
        for (const QueueAddress& queue : found) {
            libraryQueues.insert(queues::keyOf(queue), queue);
        }
    }

    /// The queue whose status covers the key. Thousands of keys that are only named like queues get none.
    std::optional<QueueAddress> queueFor(const KeyFacts& facts)
    {
        // The scan may have recognised a queue by other keys than this one.
        if (!facts.pattern.library && !facts.hasQueueLayout && libraryQueues.contains(facts.key)) {
            return libraryQueues.value(facts.key);
        }
        std::optional<QueueAddress> queue = queues::queueOf(session, facts);
        if (!queue || queueKeys.contains(*queue)) {
            return queue;
        }
        const bool isOneOfMany = facts.roleIsGuess() && families.sizeOfFamily(facts.key) >= minKeysInAFamily;
        if (isOneOfMany || facts.owningQueue || facts.isTooLargeToSample ||
            queueKeys.size() >= queues::maxQueues) {
            return std::nullopt;
        }
        queueKeys.insert(*queue, facts);
        return queue;
    }

    void add(KeyEvidence key)
    {
        const QByteArray& name = key.facts.key;
        if (key.facts.hasQueueLayout) {
            ownQueues.insert(name);
        } else if (key.facts.members == 0 || isLaneOf(ownQueues, name)) {
            return;
        }
        const std::optional<QueueAddress> queue = queueFor(key.facts);
        key.isInCheckedQueue = queue.has_value();
        const qsizetype first = diagnosis.findings.size();
        const KeyGaps gaps = examineKey(key, diagnosis);
        const QByteArray subject = queue ? subjectIdOf(*queue) : grouping.add(key, gaps);
        for (qsizetype index = first; index < diagnosis.findings.size(); ++index) {
            diagnosis.findings[index].subject = subject;
        }
        summary.add(key);
        summaryOfNode(name).add(key);
        if (queue && key.is(Role::Queue)) {
            durableQueues.insert(*queue);
        }
    }

    KeySummary& summaryOfNode(const QByteArray& key)
    {
        return byNode[session.client.nodeOf(key).value_or(NodeAddress())];
    }

    const Session& session;
    const KeyFamilies& families;
    KeyGrouping grouping;
    Diagnosis diagnosis;
    KeySummary summary;
    QMap<NodeAddress, KeySummary> byNode;
    QSet<QByteArray> ownQueues;
    /// By the key that stands for each.
    QHash<QByteArray, QueueAddress> libraryQueues;
    QHash<QueueAddress, KeyFacts> queueKeys;
    /// Those that the summaries already count.
    QSet<QueueAddress> durableQueues;
};

Task<Done> examineRound(Session& session, QList<QByteArray> keys, LocalData known, Examination& examination)
{
    co_await session.sizes.measure(keys);
    const QList<QList<QByteArray>> groups = session.sizes.groups(keys, membersSampledForFindings);
    for (const QList<QByteArray>& names : groups) {
        const QList<Result<KeyEvidence>> gathered = co_await gatherEvidence(session, names, known);
        for (qsizetype index = 0; index < gathered.size(); ++index) {
            if (const Result<KeyEvidence>& key = gathered[index]) {
                examination.add(*key);
            } else {
                examination.diagnosis.add(everyCheck, names[index], fail(key.error()));
                if (key.error().isDenied()) {
                    examination.grouping.add({.facts = {.key = names[index]}}, {key.error()});
                }
            }
        }
    }
    co_return Done{};
}

} // namespace

KeyGaps examineKey(const KeyEvidence& key, Diagnosis& diagnosis)
{
    if (key.facts.isTooLargeToSample) {
        ++diagnosis.tooLarge;
        diagnosis.add(everyCheck, key.facts.key, fail(tooLargeToSample()));
        return {tooLargeToSample()};
    }
    KeyGaps gaps;
    ++diagnosis.keysChecked;
    for (const auto& [id, check, coverageOf] : keyChecks()) {
        Verdict verdict = check(key);
        if (verdict && *verdict && key.facts.role && key.facts.roleIsGuess() && key.is(*key.facts.role)) {
            (*verdict)->evidence.append(
                {tr("Treated as"), tr("%1, guessed from its name").arg(roleText(*key.facts.role))});
        }
        diagnosis.add(id, key.facts.key, verdict);
        const std::optional<Coverage> coverage = coverageOf != nullptr ? coverageOf(key) : Coverage();
        const bool isClean = verdict && !*verdict;
        if (coverage || !isClean) {
            diagnosis.notApplicable.removeOne(id);
        }
        if (isClean && coverage && coverage->checked < coverage->total) {
            const Sampled sample{
                .id = id, .key = key.facts.key, .checked = coverage->checked, .total = coverage->total};
            diagnosis.addSample(sample);
            gaps.orphansSample = id == "orphans" ? sample : gaps.orphansSample;
        }
        // A clock that cannot be read says nothing about this key.
        if (!verdict && verdict.error().isDenied() && id != "clock-skew" && !gaps.denial) {
            gaps.denial = verdict.error();
        }
    }
    return gaps;
}

Task<KeyDiagnosis> diagnoseKeys(Session& session, KeyFamilies families, KeyFamilies limiterKeys,
                                QList<QueueAddress> libraryQueues, LocalData known)
{
    co_await session.clock.synchronize();
    QList<QByteArray> keys = families.keysToCheck();
    Examination examination(session, families, libraryQueues);
    Diagnosis& diagnosis = examination.diagnosis;
    diagnosis = {.notApplicable = findingIds(),
                 .keysFound = families.keyCount(),
                 .isTruncated = keys.size() < families.keyCount()};
    if (diagnosis.isTruncated && known.reconciliations != nullptr) {
        keys += known.reconciliations->keys();
    }
    std::sort(keys.begin(), keys.end());
    keys.erase(std::unique(keys.begin(), keys.end()), keys.end());
    for (qsizetype start = 0; start < keys.size(); start += keysPerRound) {
        co_await examineRound(session, keys.mid(start, keysPerRound), known, examination);
    }
    QList<KeyGroup> groups = examination.grouping.groups(diagnosis.isTruncated);
    const QList<KeyGroup> limiters = co_await examineStoredLimiters(session, limiterKeys, diagnosis);
    groups += limiters;
    for (const QueueAddress& queue : std::as_const(libraryQueues)) {
        if (!examination.durableQueues.contains(queue)) {
            examination.summary.addQueue(queues::keyOf(queue));
            examination.summaryOfNode(queues::keyOf(queue)).addQueue(queues::keyOf(queue));
        }
    }
    for (const KeySummary& ofNode : std::as_const(examination.byNode)) {
        const ServerEvidence server = co_await readServerSettings(session, ofNode.all.largest);
        examineNode(server, ofNode, diagnosis);
    }
    const KeySummary& summary = examination.summary;
    const QHash<QString, qint64> affectedKeys{{"near-maxmemory", summary.all.count},
                                              {"hot-slot", summary.keyCount},
                                              {"no-persistence", summary.durable.count},
                                              {"evictable", summary.durable.count}};
    diagnosis.notApplicable.removeIf([&](const QString& id) { return affectedKeys.value(id) > 0; });
    if (summary.timed.count == 0) {
        diagnosis.notApplicable << "clock-skew";
    }
    examineScope(summary, session.clock.serverOffset(), session.client.server().isCluster, diagnosis);
    co_return KeyDiagnosis{diagnosis, groups, examination.queueKeys.values(),
                           session.client.policy().recording != nullptr};
}

void noteUnlistedNodes(const Session& session, Diagnosis& diagnosis)
{
    if (!session.client.server().knowsAllPrimaries) {
        diagnosis.add(everyCheck, session.client.policy().scopeText().toUtf8(),
                      fail(ErrorKind::CommandDenied,
                           tr("Only some of the cluster's nodes were scanned for keys."),
                           tr("Ask for the ACL rule +cluster|slots.")));
    }
}

} // namespace scoreline::health
