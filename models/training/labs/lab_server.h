#pragma once

#include "models/server/redis/command.h"
#include "models/training/labs/lab.h"
#include "models/training/practice/practice_cluster.h"
#include "models/training/practice/practice_server.h"

namespace scoreline::training {

/// A server or a cluster that lasts as long as one lab. Its application user is limited to the lab's prefix.
class LabServer {
public:
    LabServer(LabServerKind kind, QByteArray prefix);

    Task<Done> start();
    /// Kills a single server, and starts it again from its files.
    Task<Done> restart();
    /// Runs the command on every node, as the administrator.
    Task<Done> administer(Command command);

    [[nodiscard]] Login login() const { return m_cluster ? m_cluster->appLogin() : m_single->appLogin(); }
    [[nodiscard]] bool isCluster() const { return m_cluster.has_value(); }

private:
    QByteArray m_prefix;
    std::optional<PracticeServer> m_single;
    std::optional<PracticeCluster> m_cluster;
};

} // namespace scoreline::training
