#include "models/health/doctor/doctor.h"

#include "models/base/async/background.h"
#include "models/base/values/glob.h"
#include "models/health/doctor/checks.h"
#include "models/health/doctor/server_checks.h"
#include "models/health/doctor/stalled_jobs.h"
#include "models/keys/catalog/key_catalog.h"
#include "models/server/redis/key_slots.h"

#include <QSet>

namespace scoreline::health {

using namespace indexes;

namespace {

constexpr qsizetype keysPerRound = 50;

struct KeyCheck {
    QString id;
    Verdict (*check)(const KeyEvidence&);
    /// Null for a check that counts over the whole of every key.
    std::optional<Coverage> (*coverageOf)(const KeyEvidence&) = nullptr;
};

const QList<KeyCheck>& keyChecks()
{
    static const QList<KeyCheck> checks{
        {"no-ttl", checkNoTtl, coverageOfWindow},
        {"ttl-shorter-than-window", checkShortTtl, coverageOfWindow},
        {"never-pruned", checkNeverPruned, coverageOfWindow},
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

/// Small families first, and of each as many as its share of the room allows.
QList<QByteArray> fairChoice(const QList<QByteArray>& keys, qint64 room)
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

/// A scan cannot tell the lanes of a queue whose name has a hash tag from other sets.
bool isLaneOf(const QSet<QByteArray>& queues, const QByteArray& key)
{
    const QList<QByteArray> lanes{"leases", "done", "dead"};
    return std::any_of(lanes.begin(), lanes.end(), [&](const QByteArray& lane) {
        const std::optional<QByteArray> owner = ownerOfCompanion(key, lane);
        return owner && queues.contains(*owner);
    });
}

/// Takes the keys in the order of their names, in which a queue comes before its lanes.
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
        if (const QByteArray queue = lockingQueueOf(key.facts); stalledQueues.contains(queue)) {
            key.stalled = {};
            key.activeJobs = 0;
        } else if (key.stalled != QList<QByteArray>() || key.activeJobs > 0) {
            stalledQueues.insert(queue);
        }
        examineKey(key, diagnosis);
        census.add(key);
        byNode[node].add(key);
    }

    Diagnosis diagnosis;
    Census census;
    QMap<NodeAddress, Census> byNode;
    QSet<QByteArray> queues;
    QSet<QByteArray> stalledQueues;
};

Task<Done> examineRound(Session& session, QList<QByteArray> keys, LocalKnowledge known,
                        Examination& examination)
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
                {tr("Taken for"), tr("%1, by its name only").arg(roleWords(*key.facts.role))});
        }
        diagnosis.add(id, key.facts.key, verdict);
        const std::optional<Coverage> coverage = coverageOf != nullptr ? coverageOf(key) : Coverage();
        const bool isClean = verdict && !*verdict;
        if (coverage || !isClean) {
            diagnosis.needless.removeOne(id);
        }
        if (isClean && coverage && coverage->looked < coverage->total) {
            diagnosis.addSample(
                {.id = id, .key = key.facts.key, .looked = coverage->looked, .total = coverage->total});
        }
    }
}

Task<Diagnosis> diagnose(Session& session, QList<QByteArray> keys, qint64 mostKeys, LocalKnowledge known)
{
    co_await session.clock.synchronize();
    Examination examination{.diagnosis = {.keysFound = keys.size(), .isCut = keys.size() > mostKeys}};
    Diagnosis& diagnosis = examination.diagnosis;
    for (const KeyCheck& check : keyChecks()) {
        diagnosis.needless.append(check.id);
    }
    if (diagnosis.isCut) {
        QList<QByteArray> reconciled = reconciliationsOf(session).keys();
        reconciled.removeIf([&keys](const QByteArray& key) { return !keys.contains(key); });
        const std::function<Result<QList<QByteArray>>()> choose = [keys, mostKeys] {
            return fairChoice(keys, mostKeys);
        };
        keys = co_await runInBackground(choose);
        keys += reconciled;
    }
    std::sort(keys.begin(), keys.end());
    keys.erase(std::unique(keys.begin(), keys.end()), keys.end());
    for (qsizetype start = 0; start < keys.size(); start += keysPerRound) {
        co_await examineRound(session, keys.mid(start, keysPerRound), known, examination);
    }
    for (const Census& ofNode : std::as_const(examination.byNode)) {
        if (ofNode.durable.count > 0) {
            const ServerEvidence server = co_await readServerSettings(session, ofNode.durable.largest);
            examineNode(server, ofNode, diagnosis);
        }
    }
    if (examination.census.durable.count == 0) {
        diagnosis.needless << "no-persistence"
                           << "evictable";
    }
    if (examination.census.timed.count == 0) {
        diagnosis.needless << "clock-skew";
    }
    examineScope(examination.census, session.clock.serverLead(), session.client.server().isCluster,
                 diagnosis);
    co_return diagnosis;
}

void noteUnlistedNodes(const Session& session, Diagnosis& diagnosis)
{
    if (!session.client.server().knowsAllPrimaries) {
        diagnosis.add(everyCheck, session.client.policy().scopeText().toUtf8(),
                      fail(ErrorKind::CommandDenied,
                           tr("The keys of only some of the cluster's nodes were found."),
                           tr("Ask for the ACL rule +cluster|slots.")));
    }
}

Task<Diagnosis> diagnoseMatching(Session& session, QByteArray glob, qint64 mostKeys, LocalKnowledge known)
{
    QSet<QByteArray> found;
    bool isWhole = true;
    if (globForLiteral(glob) == glob) {
        // Fails if the key cannot be read, so that a check of nothing does not pass.
        co_await describeKey(session, glob);
        found.insert(glob);
    } else {
        KeyScan scan(session, glob);
        while (!scan.isFinished() && found.size() <= std::max<qint64>(mostKeys, KeyCatalog::mostKeys)) {
            const QList<FoundKey> keys = co_await scan.step();
            for (const FoundKey& key : keys) {
                found.insert(key.key);
            }
        }
        isWhole = scan.isFinished() && !scan.haveSlotsMoved();
    }
    Diagnosis diagnosis = co_await diagnose(session, found.values(), mostKeys, known);
    diagnosis.isCut = diagnosis.isCut || !isWhole;
    if (globForLiteral(glob) != glob) {
        noteUnlistedNodes(session, diagnosis);
    }
    co_return diagnosis;
}

} // namespace scoreline::health
