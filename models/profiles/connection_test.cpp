#include "models/profiles/connection_test.h"

#include "models/core/bytes.h"

namespace scoreline {
namespace {

QStringList whatWasReached(const Endpoint& endpoint, const ServerIdentity& server)
{
    QStringList facts;
    if (server.isCluster) {
        facts.append(server.knowsAllPrimaries
                         ? clusterText(server) + u'.'
                         : tr("It is a cluster. The key list is partial without +cluster|slots."));
    }
    if (endpoint.sentinel && !server.primaries.isEmpty()) {
        facts.append(tr("The Sentinel's current primary is %1.").arg(server.primaries.first().text()));
    }
    if (server.isReplica) {
        facts.append(tr("It is a replica, so writes are locked."));
    }
    if (!endpoint.sshDestination.isEmpty()) {
        facts.append(tr("Through SSH to %1.").arg(previewText(endpoint.sshDestination.toUtf8())));
    }
    if (endpoint.tls) {
        facts.append(endpoint.tls->verifies ? tr("TLS, with the server's certificate verified.")
                                            : tr("TLS, but the server's certificate was not verified."));
    }
    return facts;
}

} // namespace

Task<ConnectionReport> testConnection(Login login)
{
    Client client(std::move(login), Policy());
    const QList<Command> reads{Command("TIME"), Command("SCAN", 0, "COUNT", 1)};
    const QList<Result<Reply>> replies = co_await client.callEach(reads);
    const Endpoint& endpoint = client.endpoint();
    ConnectionReport report{tr("Connected to %1 as %2.").arg(client.server().text(), endpoint.userName()),
                            whatWasReached(endpoint, client.server()),
                            !client.server().knowsAllPrimaries || (endpoint.tls && !endpoint.tls->verifies)};
    if (!replies[0]) {
        report.details.append(replies[0].error().cause + u' ' + tr("Your own clock will stand in."));
    }
    if (!replies[1]) {
        report.details.append(replies[1].error().cause + u' ' + tr("Keys will open by name only."));
    }
    if (client.server().isCluster) {
        // The first node answers even where the others announce addresses that cannot be reached from here.
        const Command ping("PING");
        const QList<NodeReply> answers = co_await client.callEveryPrimary(ping);
        const auto silent = std::find_if(answers.begin(), answers.end(), [](const NodeReply& answer) {
            return !answer.outcome && !answer.outcome.error().isForbidden();
        });
        if (silent != answers.end()) {
            report.details.append(silent->outcome.error().message());
            report.callsForCare = true;
        }
    }
    co_return report;
}

QString clusterText(const ServerIdentity& server)
{
    return server.primaries.size() == 1 ? tr("Cluster, 1 primary")
                                        : tr("Cluster, %1 primaries").arg(server.primaries.size());
}

} // namespace scoreline
