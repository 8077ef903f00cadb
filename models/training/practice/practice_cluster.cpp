#include "models/training/practice/practice_cluster.h"

#include "models/base/async/waiting.h"
#include "models/base/store/locations.h"
#include "models/server/redis/client.h"
#include "models/server/redis/key_slots.h"

namespace scoreline::training {
namespace {

constexpr std::chrono::seconds formingTimeout = 20s;

Command addSlotsCommand(int node)
{
    Command claim("CLUSTER", "ADDSLOTS");
    for (int slot = slotCount * node / PracticeCluster::primaryCount;
         slot < slotCount * (node + 1) / PracticeCluster::primaryCount; ++slot) {
        claim.add(slot);
    }
    return claim;
}

/// If full coverage is not required, a node is "ok" before it has learned of the other nodes' slots.
bool isFormed(const Reply& clusterInfo)
{
    return clusterInfo.bytes.contains("cluster_state:ok") &&
           clusterInfo.bytes.contains("cluster_slots_ok:" + QByteArray::number(slotCount));
}

} // namespace

PracticeCluster::PracticeCluster(const QStringList& settings, const QString& parentFolder)
{
    const QStringList lines = QStringList{"cluster-enabled yes", "save \"\"", "notify-keyspace-events KEx"} +
                              m_users.settings() + settings;
    for (int node = 0; node < primaryCount; ++node) {
        m_nodes.emplace_back(lines, parentFolder.isEmpty() ? dataPath("practice") : parentFolder);
    }
}

Task<Done> PracticeCluster::start()
{
    std::deque<Client> admins;
    for (int node = 0; node < primaryCount; ++node) {
        co_await process(node).start();
        QList<Command> steps{Command("CLUSTER", "SET-CONFIG-EPOCH", node + 1), addSlotsCommand(node)};
        for (int earlier = 0; earlier < node; ++earlier) {
            steps.append(Command("CLUSTER", "MEET", "127.0.0.1", process(earlier).port()));
        }
        admins.emplace_back(adminLogin(node), Policy{.readOnly = false});
        co_await admins.back().callAll(steps);
    }
    const QDeadlineTimer deadline(formingTimeout);
    for (Client& admin : admins) {
        while (!isFormed(co_await admin.call(Command("CLUSTER", "INFO")))) {
            if (deadline.hasExpired()) {
                co_return fail(ErrorKind::Unreachable,
                               tr("The practice cluster's nodes did not find each other."),
                               tr("Check that programs may connect to each other on 127.0.0.1."));
            }
            co_await sleepFor(50ms);
        }
    }
    co_return Done{};
}

} // namespace scoreline::training
