#pragma once

#include "models/training/practice/practice_cluster.h"
#include "tests/support/test_server.h"

namespace scoreline {

using namespace training;

/// A real cluster of three primaries, with an administrator's connection to each.
class TestCluster {
public:
    explicit TestCluster(const QStringList& settings = {});

    /// A command without a key runs on that node; one with a key goes where the key is.
    Reply run(int node, const Command& command);
    /// Creates the user on every node.
    Login addUser(const QString& name, const QString& rules);
    void removeAllKeys();

    /// Marks the key's slot as being moved to the next node. No key has moved yet.
    void beginMove(const QByteArray& key);
    /// Moves up to this many of the slot's keys. False if there were none.
    bool moveKeys(int count);
    void finishMove();

    /// The node that reports owning the key's slot.
    int ownerOf(const QByteArray& key);
    [[nodiscard]] Login adminLogin(int node = 0) const { return m_cluster.adminLogin(node); }
    [[nodiscard]] ServerProcess& process(int node) { return m_cluster.process(node); }

private:
    QTemporaryDir m_folder;
    PracticeCluster m_cluster;
    std::deque<Client> m_admins;
    int m_slot = 0;
    int m_source = 0;
    int m_target = 0;
};

} // namespace scoreline
