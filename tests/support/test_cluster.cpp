#include "tests/support/test_cluster.h"

#include "models/server/redis/info_fields.h"
#include "models/server/redis/key_slots.h"
#include "models/server/redis/slot_map.h"
#include "tests/support/checks.h"

namespace scoreline {

using namespace training;

TestCluster::TestCluster(const QStringList& settings) : m_cluster(settings, m_folder.path())
{
    must(m_cluster.start());
    for (int node = 0; node < PracticeCluster::primaryCount; ++node) {
        m_admins.emplace_back(adminLogin(node), Policy{.readOnly = false});
    }
}

Reply TestCluster::run(int node, const Command& command)
{
    return must(m_admins.at(static_cast<std::size_t>(node)).call(command));
}

Login TestCluster::addUser(const QString& name, const QString& rules)
{
    Command command("ACL", "SETUSER", name.toUtf8(), "reset", "on", ">secret-of-the-user");
    for (const QString& rule : rules.split(u' ', Qt::SkipEmptyParts)) {
        command.add(rule.toUtf8());
    }
    for (int node = 0; node < PracticeCluster::primaryCount; ++node) {
        run(node, command);
    }
    return {.endpoint = {.port = process(0).port(), .user = name}, .password = "secret-of-the-user"};
}

void TestCluster::removeAllKeys()
{
    for (int node = 0; node < PracticeCluster::primaryCount; ++node) {
        run(node, Command("FLUSHALL"));
    }
}

void TestCluster::beginMove(const QByteArray& key)
{
    // A node that has not heard of the last move takes an epoch that is in use, and may lose the slot again.
    const auto epochOf = [this](int node) {
        return infoFieldsOf(run(node, Command("CLUSTER", "INFO")).bytes).value("cluster_current_epoch");
    };
    waitOrAbort("the nodes to agree on the epoch",
                [&] { return epochOf(0) == epochOf(1) && epochOf(1) == epochOf(2); });
    m_slot = slotOf(key);
    m_source = ownerOf(key);
    m_target = (m_source + 1) % PracticeCluster::primaryCount;
    // Refresh the slot map: MIGRATE must reach the current owner.
    must(m_admins.at(static_cast<std::size_t>(m_source)).checkHealth());
    const QByteArray sourceId = run(m_source, Command("CLUSTER", "MYID")).bytes;
    const QByteArray targetId = run(m_target, Command("CLUSTER", "MYID")).bytes;
    run(m_target, Command("CLUSTER", "SETSLOT", m_slot, "IMPORTING", sourceId));
    run(m_source, Command("CLUSTER", "SETSLOT", m_slot, "MIGRATING", targetId));
}

bool TestCluster::moveKeys(int count)
{
    const Reply keys = run(m_source, Command("CLUSTER", "GETKEYSINSLOT", m_slot, count));
    const Login admin = adminLogin(m_target);
    Command move("MIGRATE", "127.0.0.1", admin.endpoint.port, "", 0, 10'000, "AUTH2",
                 admin.endpoint.user.toUtf8(), admin.password, "KEYS");
    for (const Reply& key : keys.items) {
        move.add(key.bytes);
    }
    return keys.size() > 0 && run(m_source, move.routedBy(keys.at(0).bytes)).isStatus;
}

void TestCluster::finishMove()
{
    while (moveKeys(100)) {
    }
    const QByteArray targetId = run(m_target, Command("CLUSTER", "MYID")).bytes;
    for (const int node : {m_target, m_source, PracticeCluster::primaryCount - m_target - m_source}) {
        run(node, Command("CLUSTER", "SETSLOT", m_slot, "NODE", targetId));
    }
}

int TestCluster::ownerOf(const QByteArray& key)
{
    const int port =
        SlotMap::fromReply(run(0, Command("CLUSTER", "SLOTS")), {"127.0.0.1"}).nodeOf(key).value().port;
    int node = 0;
    while (process(node).port() != port) {
        ++node;
    }
    return node;
}

} // namespace scoreline
