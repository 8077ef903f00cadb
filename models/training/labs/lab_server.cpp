#include "models/training/labs/lab_server.h"

#include "models/server/redis/client.h"

namespace scoreline::training {

LabServer::LabServer(LabServerKind kind, QByteArray prefix) : m_prefix(std::move(prefix))
{
    if (kind == LabServerKind::Cluster) {
        m_cluster.emplace();
    } else {
        m_single.emplace();
    }
}

Task<Done> LabServer::start()
{
    Task<Done> starting = m_cluster ? m_cluster->start() : m_single->start();
    co_await std::move(starting);
    const QByteArray keys = m_prefix + '*';
    const Command limit("ACL", "SETUSER", login().endpoint.user.toUtf8(), "resetkeys", QByteArray('~' + keys),
                        QByteArray("&__keyspace@0__:" + keys));
    co_return co_await administer(limit);
}

Task<Done> LabServer::restart()
{
    m_single->stop();
    return start();
}

Task<Done> LabServer::administer(Command command)
{
    const Policy unlimited{.readOnly = false};
    Client admin(m_cluster ? m_cluster->adminLogin() : m_single->adminLogin(), unlimited);
    const QList<NodeReply> answers = co_await admin.callEveryPrimary(command);
    for (const NodeReply& answer : answers) {
        co_await answer.outcome;
    }
    co_return Done{};
}

} // namespace scoreline::training
