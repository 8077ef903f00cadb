#include "models/health/doctor/server_evidence.h"

namespace scoreline::health {
namespace {

Task<ServerEvidence> readConfig(Session& session, QByteArray key)
{
    QList<Command> reads;
    for (const char* setting :
         {"save", "appendonly", "appendfsync", "maxmemory", "maxmemory-policy", "tls-port"}) {
        reads.append(Command("CONFIG", "GET", setting).routedBy(key));
    }
    const QList<Result<Reply>> replies = co_await session.permissions.readEach(reads);
    ServerEvidence server{.isReplica = session.client.server().isReplica};
    if (session.client.server().isCluster) {
        server.node = session.client.nodeOf(key);
    }
    for (const Result<Reply>& reply : replies) {
        if (!reply) {
            server.configProblem = reply.error();
        } else if (reply->size() == 2) {
            server.values.insert(QByteArray(reply->at(0).bytes).replace('-', '_'), reply->at(1).bytes);
        }
    }
    co_return server;
}

Task<ServerEvidence> addInfo(Session& session, QByteArray key, ServerEvidence server)
{
    QList<Command> reads;
    for (const char* section : {"memory", "persistence", "replication"}) {
        reads.append(Command("INFO", section).routedBy(key));
    }
    const QList<Result<Reply>> replies = co_await session.permissions.readEach(reads);
    for (const Result<Reply>& reply : replies) {
        if (reply) {
            server.values.insert(infoFieldsOf(reply->bytes));
        } else {
            server.infoProblem = reply.error();
        }
    }
    co_return server;
}

} // namespace

Result<QByteArray> ServerEvidence::value(const QByteArray& name) const
{
    if (values.contains(name)) {
        return values.value(name);
    }
    const bool isSetting = name == "save" || name == "appendfsync" || name == "tls_port";
    return fail((isSetting ? configProblem : infoProblem)
                    .value_or(Error(ErrorKind::ServerRefused,
                                    tr("The server does not report %1.").arg(QString::fromLatin1(name)))));
}

Result<bool> ServerEvidence::hasAppendOnlyFile() const
{
    if (values.contains("appendonly")) {
        return values.value("appendonly") == "yes";
    }
    return value("aof_enabled").map([](const QByteArray& flag) { return flag == "1"; });
}

Result<ServerMemory> ServerEvidence::memory() const
{
    return value("used_memory")
        .and_then([this](const QByteArray&) { return value("maxmemory"); })
        .map([this](const QByteArray&) { return memoryIn(values).value_or(ServerMemory()); });
}

Task<ServerEvidence> readServerSettings(Session& session, QByteArray key)
{
    const ServerEvidence server = co_await readConfig(session, key);
    if (!server.configProblem && server.values.value("maxmemory") == "0") {
        co_return server;
    }
    co_return co_await addInfo(session, key, server);
}

Task<ServerEvidence> readServerEvidence(Session& session, QByteArray key)
{
    const ServerEvidence server = co_await readConfig(session, key);
    co_return co_await addInfo(session, key, server);
}

} // namespace scoreline::health
