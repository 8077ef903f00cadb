#pragma once

#include "models/server/redis/endpoint.h"
#include "models/server/redis/reply.h"

namespace scoreline::inline server {

/// A MOVED or ASK reply: the key is on another node, and the command did not run.
struct Redirect {
    /// nullopt for any other reply. `asked` supplies the host if the reply omits it.
    static std::optional<Redirect> in(const Reply& reply, const NodeAddress& asked);

    int slot = 0;
    NodeAddress node;
    /// ASK: the slot is being moved, and only this one command should follow.
    bool isAsk = false;
};

/// Which primary serves which slot of a cluster, as far as that is known.
class SlotMap {
public:
    /// From the reply to CLUSTER SLOTS. `asked` supplies the host where the reply leaves it out.
    static SlotMap fromReply(const Reply& reply, const NodeAddress& asked);

    void assign(int slot, const NodeAddress& node);

    [[nodiscard]] std::optional<NodeAddress> nodeOf(const QByteArray& key) const;
    /// The nodes that serve at least one slot, sorted.
    [[nodiscard]] QList<NodeAddress> primaries() const;

private:
    QList<NodeAddress> m_nodes;
    /// For each slot, a position in `m_nodes`, or -1. Empty until one is known.
    QList<qsizetype> m_owners;
};

} // namespace scoreline::inline server
