#pragma once

#include "models/server/redis/topology.h"

#include <QPointer>

namespace scoreline::inline server {

/// Routes each command to the node that can run it. It resends one only when a node has said that it did not
/// run: NOSCRIPT, MOVED, ASK or TRYAGAIN.
class Router {
public:
    Router(const Login& login, CommandLog& log);

    /// The replies, including errors, in the order of the commands.
    Task<QList<Reply>> exchange(QList<Command> commands);
    /// One reply for each of these nodes.
    Task<QList<Reply>> broadcast(Command command, QList<NodeAddress> nodes);

    [[nodiscard]] Topology& topology() { return m_topology; }

private:
    struct RoutedCommand {
        qsizetype position = 0;
        Command command;
        NodeAddress node;
        /// The node is importing the slot, so ASKING must be sent first.
        bool isAsking = false;
    };

    Task<QList<Reply>> complete(QList<RoutedCommand> routedCommands, QList<Reply> replies);
    Task<QList<Reply>> deliver(QList<RoutedCommand> routedCommands);
    QList<RoutedCommand> retriesOf(const QList<RoutedCommand>& routedCommands, const QList<Reply>& answers);
    Task<QList<Reply>> exchangeInCluster(QList<Command> commands);
    [[nodiscard]] NodeAddress nodeFor(const Command& command) const;
    void setTransaction(std::optional<QPointer<Link>> link);
    void trackTransaction(const QList<Command>& commands, const QList<Reply>& replies);

    const Login& m_login;
    Topology m_topology;
    /// The link that accepted MULTI. Until EXEC or DISCARD, everything goes there and nothing is resent.
    std::optional<QPointer<Link>> m_transaction;
};

} // namespace scoreline::inline server
