#include "models/server/profiles/connection_test.h"

#include "models/base/values/bytes.h"

namespace scoreline::inline server {
namespace {

QStringList serverDetails(const Endpoint& endpoint, const ServerIdentity& server)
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
        facts.append(tr("It is a replica, so writes are disabled."));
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

Task<QStringList> missingPermissions(Client& client)
{
    const QList<Command> reads{Command("TIME"), Command("SCAN", 0, "COUNT", 1)};
    const QStringList effects{tr("This machine's clock will be used instead."),
                              tr("Keys will open by name only.")};
    const Result<QList<Result<Reply>>> replies = co_await attempt(client.callEach(reads));
    QStringList lacks;
    // A cluster is usable with one of its nodes down. The report names that node.
    if (!replies && (!client.server().isCluster || replies.error().kind != ErrorKind::Unreachable)) {
        co_return fail(replies.error());
    }
    if (!replies) {
        co_return QStringList{tr("TIME and SCAN were not tried on every node.")};
    }
    for (qsizetype index = 0; index < reads.size(); ++index) {
        if (const Result<Reply>& reply = replies->at(index); !reply) {
            lacks.append(reply.error().cause + u' ' + effects[index]);
        }
    }
    co_return lacks;
}

std::optional<Error> firstUnreachableIn(const Result<QList<NodeReply>>& answers)
{
    if (!answers) {
        return answers.error();
    }
    for (const NodeReply& answer : *answers) {
        if (!answer.outcome && !answer.outcome.error().isDenied()) {
            return answer.outcome.error();
        }
    }
    return std::nullopt;
}

} // namespace

Task<ConnectionReport> testConnection(Login login)
{
    Client client(std::move(login), Policy());
    co_await client.open();
    const QStringList lacks = co_await missingPermissions(client);
    const Endpoint& endpoint = client.endpoint();
    ConnectionReport report{tr("Connected to %1 as %2.").arg(client.server().text(), endpoint.userName()),
                            serverDetails(endpoint, client.server()) + lacks,
                            !client.server().knowsAllPrimaries || (endpoint.tls && !endpoint.tls->verifies)};
    if (client.server().isCluster) {
        // The first node answers even where the others announce addresses that cannot be reached from here.
        const Command ping("PING");
        const Result<QList<NodeReply>> answers = co_await attempt(client.callEveryPrimary(ping));
        if (const std::optional<Error> silence = firstUnreachableIn(answers)) {
            report.details.append(silence->message());
            report.hasWarning = true;
        }
    }
    co_return report;
}

QString clusterText(const ServerIdentity& server)
{
    return server.primaries.size() == 1 ? tr("Cluster, 1 primary")
                                        : tr("Cluster, %1 primaries").arg(server.primaries.size());
}

} // namespace scoreline::inline server
