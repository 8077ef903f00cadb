#pragma once

#include "models/server/redis/topology.h"

#include <QPointer>

namespace scoreline::inline server {

/// Gets each command to the node that can run it. It sends one again only when a node has said that it did
/// not run: NOSCRIPT, MOVED, ASK or TRYAGAIN.
class Router {
public:
    Router(const Login& login, CommandLog& log);

    /// The replies, errors among them, in the order of the commands.
    Task<QList<Reply>> exchange(QList<Command> commands);
    /// One reply for each of these nodes.
    Task<QList<Reply>> broadcast(Command command, QList<NodeAddress> nodes);

    [[nodiscard]] Topology& topology() { return m_topology; }

private:
    /// One command on its way to one node.
    struct Errand {
        qsizetype position = 0;
        Command command;
        NodeAddress node;
        /// The node is taking the slot over, and has to be told that the client was sent there.
        bool isAsking = false;
    };

    Task<QList<Reply>> complete(QList<Errand> errands, QList<Reply> replies);
    Task<QList<Reply>> deliver(QList<Errand> errands);
    QList<Errand> repeatsOf(const QList<Errand>& errands, const QList<Reply>& answers);
    Task<QList<Reply>> exchangeInCluster(QList<Command> commands);
    [[nodiscard]] NodeAddress nodeFor(const Command& command) const;
    void setTransaction(std::optional<QPointer<Link>> link);
    void trackTransaction(const QList<Command>& commands, const QList<Reply>& replies);

    const Login& m_login;
    Topology m_topology;
    /// Where MULTI was accepted. Until EXEC or DISCARD, everything goes there and nothing is sent twice.
    std::optional<QPointer<Link>> m_transaction;
};

} // namespace scoreline::inline server
