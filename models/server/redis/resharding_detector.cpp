#include "models/server/redis/resharding_detector.h"

#include <algorithm>

namespace scoreline::inline server {

Task<Done> ReshardingDetector::read(Client& client)
{
    co_await client.open();
    if (!client.server().isCluster || !client.server().knowsAllPrimaries) {
        co_return Done{};
    }
    const Reply owners = co_await client.call(Command("CLUSTER", "SLOTS"));
    QList<QByteArray> ranges;
    for (const Reply& range : owners.items) {
        ranges.append(QByteArray::number(range.at(0).integer) + '-' +
                      QByteArray::number(range.at(1).integer) + ' ' + range.at(2).at(2).bytes);
    }
    std::ranges::sort(ranges);
    m_haveSlotsMoved = m_haveSlotsMoved || (!m_ranges.isEmpty() && ranges != m_ranges);
    m_ranges = ranges;
    co_return Done{};
}

} // namespace scoreline::inline server
