#pragma once

#include "models/server/redis/client.h"

namespace scoreline::inline server {

/// Detects whether a cluster moved slots during a SCAN, which may then have missed their keys. It sends
/// nothing to a server that is not a cluster.
class ReshardingDetector {
public:
    /// Call it before the first step and after the last.
    Task<Done> read(Client& client);

    [[nodiscard]] bool haveSlotsMoved() const { return m_haveSlotsMoved; }

private:
    /// Each range of slots with its primary's id.
    QList<QByteArray> m_ranges;
    bool m_haveSlotsMoved = false;
};

} // namespace scoreline::inline server
