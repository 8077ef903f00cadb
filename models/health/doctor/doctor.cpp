#include "models/health/doctor/doctor.h"

#include "models/base/async/background.h"
#include "models/health/doctor/checks.h"
#include "models/health/doctor/server_checks.h"
#include "models/health/doctor/stalled_jobs.h"
#include "models/keys/catalog/key_catalog.h"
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
        {"never-pruned", checkNeverPruned, coverageOfLimiter},
        {"member-is-score", checkMemberIsScore, coverageOfMemberIsScore},
        {"mixed-units", checkMixedUnits},
        {"precision-lost", checkPrecision},
        {"overdue", checkOverdue, coverageOfOverdue},
        {"lease-expired", checkLeases, coverageOfLeases},
        {"orphans", checkOrphans, coverageOfOrphans},
        {"growing", checkGrowing},
        {"over-plan", checkOverPlan, coverageOfPlan},
        {"hot-key", checkHotKey},
        {"clock-skew", checkWritersClocks},
        {"composite-members", checkCompositeMembers, coverageOfCompositeMembers}};
    return checks;
}

/// The name up to its last colon, without digits.
QByteArray familyOf(const QByteArray& key)
{
    return key.left(std::max<qsizetype>(key.lastIndexOf(':'), 0)).removeIf([](char byte) {
        return byte >= '0' && byte <= '9';
    });
}

/// Picks up to `room` keys, an equal share from each family, starting with the smallest families.
QList<QByteArray> pickEvenly(const QList<QByteArray>& keys, qint64 room)
{
    QMap<QByteArray, QList<QByteArray>> byFamily;
    for (const QByteArray& key : keys) {
        byFamily[familyOf(key)].append(key);
    }
    QList<QList<QByteArray>> families = byFamily.values();
    std::stable_sort(families.begin(), families.end(),
                     [](const auto& a, const auto& b) { return a.size() < b.size(); });
    QList<QByteArray> chosen;
    for (qsizetype index = 0; index < families.size() && chosen.size() < room; ++index) {
        chosen +=
            families[index].mid(0, std::max<qint64>((room - chosen.size()) / (families.size() - index), 1));
    }
    return chosen;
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
    void add(KeyEvidence key, const NodeAddress& node)
    {
        const QByteArray& name = key.facts.key;
        if (key.facts.hasQueueLayout) {
            queues.insert(name);
        } else if (key.facts.members == 0 || isLaneOf(queues, name)) {
            return;
        }
        // A queue's keys may come in two rounds.
        if (const QByteArray queue = bullQueuePrefix(key.facts); stalledQueues.contains(queue)) {
            key.stalled = {};
            key.activeJobs = 0;
        } else if (key.stalled != QList<QByteArray>() || key.activeJobs > 0) {
            stalledQueues.insert(queue);
        }
        examineKey(key, diagnosis);
        summary.add(key);
        byNode[node].add(key);
    }

    Diagnosis diagnosis;
    KeySummary summary;
    QMap<NodeAddress, KeySummary> byNode;
    QSet<QByteArray> queues;
    QSet<QByteArray> stalledQueues;
};

Task<Done> examineRound(Session& session, QList<QByteArray> keys, LocalData known, Examination& examination)
{
    co_await session.sizes.measure(keys);
    const QList<QList<QByteArray>> groups = session.sizes.groups(keys, membersSampledForFindings);
    for (const QList<QByteArray>& names : groups) {
        const QList<Result<KeyEvidence>> gathered = co_await gatherEvidence(session, names, known);
        for (qsizetype index = 0; index < gathered.size(); ++index) {
            if (const Result<KeyEvidence>& key = gathered[index]) {
                examination.add(*key, session.client.nodeOf(names[index]).value_or(NodeAddress()));
            } else {
                examination.diagnosis.add(everyCheck, names[index], fail(key.error()));
            }
        }
    }
    co_return Done{};
}

} // namespace

void examineKey(const KeyEvidence& key, Diagnosis& diagnosis)
{
    if (key.facts.isTooLargeToSample) {
        ++diagnosis.tooLarge;
        diagnosis.add(everyCheck, key.facts.key, fail(tooLargeToSample()));
        return;
    }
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
            diagnosis.addSample(
                {.id = id, .key = key.facts.key, .checked = coverage->checked, .total = coverage->total});
        }
    }
}

Task<Diagnosis> diagnose(Session& session, QList<QByteArray> keys, qint64 maxKeys, LocalData known)
{
    co_await session.clock.synchronize();
    Examination examination{.diagnosis = {.keysFound = keys.size(), .isTruncated = keys.size() > maxKeys}};
    Diagnosis& diagnosis = examination.diagnosis;
    for (const KeyCheck& check : keyChecks()) {
        diagnosis.notApplicable.append(check.id);
    }
    if (diagnosis.isTruncated) {
        QList<QByteArray> reconciled =
            known.reconciliations != nullptr ? known.reconciliations->keys() : QList<QByteArray>();
        reconciled.removeIf([&keys](const QByteArray& key) { return !keys.contains(key); });
        const std::function<Result<QList<QByteArray>>()> choose = [keys, maxKeys] {
            return pickEvenly(keys, maxKeys);
        };
        keys = co_await runInBackground(choose);
        keys += reconciled;
    }
    std::sort(keys.begin(), keys.end());
    keys.erase(std::unique(keys.begin(), keys.end()), keys.end());
    for (qsizetype start = 0; start < keys.size(); start += keysPerRound) {
        co_await examineRound(session, keys.mid(start, keysPerRound), known, examination);
    }
    for (const KeySummary& ofNode : std::as_const(examination.byNode)) {
        if (ofNode.durable.count > 0) {
            const ServerEvidence server = co_await readServerSettings(session, ofNode.durable.largest);
            examineNode(server, ofNode, diagnosis);
        }
    }
    if (examination.summary.durable.count == 0) {
        diagnosis.notApplicable << "no-persistence"
                                << "evictable";
    }
    if (examination.summary.timed.count == 0) {
        diagnosis.notApplicable << "clock-skew";
    }
    examineScope(examination.summary, session.clock.serverOffset(), session.client.server().isCluster,
                 diagnosis);
    co_return diagnosis;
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

Task<Diagnosis> diagnoseMatching(Session& session, QByteArray glob, qint64 maxKeys, LocalData known)
{
    QSet<QByteArray> found;
    bool isWhole = true;
    if (globForLiteral(glob) == glob) {
        // Fail if the key cannot be read, rather than pass with nothing checked.
        co_await describeKey(session, glob);
        found.insert(glob);
    } else {
        KeyScan scan(session, glob);
        while (!scan.isFinished() && found.size() <= std::max<qint64>(maxKeys, KeyCatalog::maxKeys)) {
            const QList<FoundKey> keys = co_await scan.step();
            for (const FoundKey& key : keys) {
                found.insert(key.key);
            }
        }
        isWhole = scan.isFinished() && !scan.haveSlotsMoved();
    }
    Diagnosis diagnosis = co_await diagnose(session, found.values(), maxKeys, known);
    diagnosis.isTruncated = diagnosis.isTruncated || !isWhole;
    if (globForLiteral(glob) != glob) {
        noteUnlistedNodes(session, diagnosis);
    }
    co_return diagnosis;
}

} // namespace scoreline::health
