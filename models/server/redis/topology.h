#pragma once

#include "models/server/redis/client.h"
#include "models/server/redis/link.h"
#include "models/server/redis/slot_map.h"

#include <map>

namespace scoreline::inline server {

class Sentinel;

/// How long to wait before the next connection attempt. `delay` starts at 0 and grows with each failure. A
/// refused login is not retried automatically: that would only fill the server's ACL log.
QDeadlineTimer backOff(std::chrono::milliseconds& delay, const Error& failure);

/// The nodes behind one login, with a link to each that is in use: a single server, the primary that a
/// Sentinel names, or the primaries of a cluster.
class Topology : public QObject {
    Q_OBJECT

public:
    Topology(const Login& login, CommandLog& log);
    Q_DISABLE_COPY_MOVE(Topology)
    ~Topology() override;

    /// Finds the nodes and logs in to one. Links that are still good are kept.
    Task<Done> discover();
    /// Checks what discover() found for changes.
    Task<Done> refresh();
    void refreshSoon();
    /// While quiet, it sends no command of its own: inside MULTI, that would join the transaction.
    void setQuiet(bool isQuiet) { m_isQuiet = isQuiet; }
    void follow(const Redirect& redirect);
    void closeAll(const Error& reason);

    /// Lets the nodes that are down be tried again at once.
    void forgetOutages() { m_outages.clear(); }

    /// Fails at once, with nothing sent, while backing off from that cluster node.
    Completion<QList<Reply>> send(const NodeAddress& node, const QList<Command>& commands, Origin origin);
    /// Connects if there is no link yet. Do not keep the reference across a co_await.
    Link& linkTo(const NodeAddress& node);
    /// A further link, which is not used for other commands.
    Link* newLink(const NodeAddress& node, QObject* parent);

    [[nodiscard]] const ServerIdentity& server() const { return m_server; }
    /// The node for commands that any node can run.
    [[nodiscard]] const NodeAddress& home() const { return m_home; }
    [[nodiscard]] std::optional<NodeAddress> nodeOf(const QByteArray& key) const
    {
        return m_slots.nodeOf(key);
    }

signals:
    void changed();
    /// Not emitted while discover() runs, which reports its own failure, nor for a cluster's other nodes,
    /// which fail only their own commands.
    void lost(const scoreline::Error& reason);
    void messageReceived(const QByteArray& channel, const QByteArray& message);

private:
    struct Outage {
        std::optional<Error> reason;
        std::chrono::milliseconds delay{};
        QDeadlineTimer nextAttempt;
    };

    void noteLoss(const NodeAddress& node, const Link& link, const Error& reason);
    Task<NodeInfo> connectToAnyNode();
    Task<NodeInfo> connectThroughSentinel();
    Task<Done> readSlots();
    void describe(const NodeInfo& nodeInfo);
    void publish(ServerIdentity server);

    const Login& m_login;
    CommandLog& m_log;
    NodeAddress m_given;
    NodeAddress m_home;
    ServerIdentity m_server;
    SlotMap m_slots;
    std::map<NodeAddress, Link*> m_links;
    std::map<NodeAddress, Outage> m_outages;
    std::unique_ptr<Sentinel> m_sentinel;
    bool m_isDiscovered = false;
    bool m_isQuiet = false;
    bool m_refreshesAgain = false;
    TaskSlot m_refreshing;
};

} // namespace scoreline::inline server
