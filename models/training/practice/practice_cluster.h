#pragma once

#include "models/server/programs/server_process.h"
#include "models/training/practice/practice_users.h"

#include <deque>

namespace scoreline::training {

/// A real cluster of three primaries on loopback, with the course's users. Each has a third of the slots.
class PracticeCluster {
public:
    static constexpr int primaryCount = 3;

    /// `settings` are extra lines of redis.conf for every node. Folders are created under `parentFolder`, or
    /// else in the data folder.
    explicit PracticeCluster(const QStringList& settings = {}, const QString& parentFolder = {});

    /// Completes when every node serves its slots.
    Task<Done> start();

    [[nodiscard]] Login appLogin(int node = 0) const { return m_users.appLogin(process(node).port()); }
    [[nodiscard]] Login adminLogin(int node = 0) const { return m_users.adminLogin(process(node).port()); }
    [[nodiscard]] const ServerProcess& process(int node) const
    {
        return m_nodes.at(static_cast<std::size_t>(node));
    }
    [[nodiscard]] ServerProcess& process(int node) { return m_nodes.at(static_cast<std::size_t>(node)); }

private:
    PracticeUsers m_users;
    std::deque<ServerProcess> m_nodes;
};

} // namespace scoreline::training
