#include "models/server/redis/slot_map.h"

#include "models/server/redis/key_slots.h"

#include <algorithm>

namespace scoreline::inline server {
namespace {

/// More than Redis supports in one cluster.
constexpr qsizetype maxNodes = 2000;

std::optional<NodeAddress> announced(const QByteArray& host, qint64 port, const NodeAddress& asked)
{
    const Endpoint endpoint{.host = host.isEmpty() || host == "?" ? asked.host : QString::fromUtf8(host),
                            .port = static_cast<int>(std::clamp<qint64>(port, 0, 1 << 20))};
    return endpoint.validate() ? std::optional(NodeAddress{endpoint.host, endpoint.port}) : std::nullopt;
}

} // namespace

std::optional<Redirect> Redirect::in(const Reply& reply, const NodeAddress& asked)
{
    if (!reply.isError() || !(reply.bytes.startsWith("MOVED ") || reply.bytes.startsWith("ASK "))) {
        return std::nullopt;
    }
    const QList<QByteArray> words = reply.bytes.split(' ');
    const QByteArray place = words.value(2);
    const qsizetype colon = place.lastIndexOf(':');
    bool isNumber = false;
    const int slot = words.value(1).toInt(&isNumber);
    const std::optional<NodeAddress> node =
        colon < 0 ? std::nullopt : announced(place.left(colon), place.mid(colon + 1).toLongLong(), asked);
    if (!isNumber || slot < 0 || slot >= slotCount || !node) {
        return std::nullopt;
    }
    return Redirect{slot, *node, words.first() == "ASK"};
}

SlotMap SlotMap::fromReply(const Reply& reply, const NodeAddress& asked)
{
    SlotMap map;
    // Ranges do not overlap, so anything beyond the total number of slots is ignored.
    qint64 slotsLeft = slotCount;
    for (const Reply& range : reply.items) {
        const qint64 first = std::clamp<qint64>(range.at(0).integer, 0, slotCount);
        const qint64 last = std::clamp<qint64>(range.at(1).integer, -1, slotCount - 1);
        const std::optional<NodeAddress> node =
            announced(range.at(2).at(0).bytes, range.at(2).at(1).integer, asked);
        for (qint64 slot = first; node && slot <= last && slotsLeft-- > 0; ++slot) {
            map.assign(static_cast<int>(slot), *node);
        }
    }
    return map;
}

void SlotMap::assign(int slot, const NodeAddress& node)
{
    if (m_owners.isEmpty()) {
        m_owners.fill(-1, slotCount);
    }
    qsizetype position = m_nodes.lastIndexOf(node);
    if (position < 0 && m_nodes.size() < maxNodes) {
        position = m_nodes.size();
        m_nodes.append(node);
    }
    m_owners[slot] = position;
}

std::optional<NodeAddress> SlotMap::nodeOf(const QByteArray& key) const
{
    const qsizetype position = m_owners.value(slotOf(key), -1);
    return position < 0 ? std::nullopt : std::optional(m_nodes[position]);
}

QList<NodeAddress> SlotMap::primaries() const
{
    QList<NodeAddress> serving;
    for (qsizetype position = 0; position < m_nodes.size(); ++position) {
        if (m_owners.contains(position)) {
            serving.append(m_nodes[position]);
        }
    }
    std::sort(serving.begin(), serving.end());
    return serving;
}

} // namespace scoreline::inline server
