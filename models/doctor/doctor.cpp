#include "models/doctor/doctor.h"

#include "models/core/background.h"
#include "models/core/glob.h"
#include "models/doctor/checks.h"
#include "models/doctor/server_checks.h"
#include "models/doctor/stalled_jobs.h"
#include "models/keys/key_catalog.h"
#include "models/redis/key_slots.h"

#include <QSet>

namespace scoreline {
namespace {

constexpr qsizetype keysPerRound = 50;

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
        } else if (key.stalled != QList<QByteArray>()) {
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

} // namespace

void examineKey(const KeyEvidence& key, Diagnosis& diagnosis)
{
    static const QList<std::pair<QString, Verdict (*)(const KeyEvidence&)>> checks = {
        {"no-ttl", checkNoTtl},
        {"ttl-shorter-than-window", checkShortTtl},
        {"never-pruned", checkNeverPruned},
        {"member-is-score", checkMemberIsScore},
        {"mixed-units", checkMixedUnits},
        {"precision-lost", checkPrecision},
        {"overdue", checkOverdue},
        {"lease-expired", checkLeases},
        {"orphans", checkOrphans},
        {"growing", checkGrowing},
        {"over-plan", checkOverPlan},
        {"hot-key", checkHotKey},
        {"clock-skew", checkWritersClocks},
        {"composite-members", checkCompositeMembers}};
    ++diagnosis.keysChecked;
    for (const auto& [id, check] : checks) {
        Verdict verdict = check(key);
        if (verdict && *verdict && key.facts.role && key.facts.roleIsGuess && key.is(*key.facts.role)) {
            (*verdict)->evidence.append(
                {tr("Taken for"), tr("%1, by its name only").arg(roleWords(*key.facts.role))});
        }
        diagnosis.add(id, key.facts.key, verdict);
    }
}

Task<Diagnosis> diagnose(Session& session, QList<QByteArray> keys, qint64 mostKeys, LocalKnowledge known)
{
    co_await session.clock.synchronize();
    Examination examination{.diagnosis = {.keysFound = keys.size(), .isCut = keys.size() > mostKeys}};
    Diagnosis& diagnosis = examination.diagnosis;
    if (diagnosis.isCut) {
        const std::function<Result<QList<QByteArray>>()> choose = [keys, mostKeys] {
            return fairChoice(keys, mostKeys);
        };
        keys = co_await runInBackground(choose);
    }
    std::sort(keys.begin(), keys.end());
    for (qsizetype start = 0; start < keys.size(); start += keysPerRound) {
        const QList<QByteArray> names = keys.mid(start, keysPerRound);
        const QList<Result<KeyEvidence>> round = co_await gatherEvidence(session, names, known);
        for (qsizetype index = 0; index < round.size(); ++index) {
            if (const Result<KeyEvidence>& key = round[index]) {
                examination.add(*key, session.client.nodeOf(names[index]).value_or(NodeAddress()));
            } else {
                diagnosis.add(everyCheck, names[index], fail(key.error()));
            }
        }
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
        isWhole = scan.isFinished();
    }
    Diagnosis diagnosis = co_await diagnose(session, found.values(), mostKeys, known);
    diagnosis.isCut = diagnosis.isCut || !isWhole;
    co_return diagnosis;
}

} // namespace scoreline
