#pragma once

#include "models/server/redis/client.h"

namespace scoreline::inline server {

/// Tells whether a cluster has moved slots during a SCAN, which then can have missed their keys. It sends
/// nothing to any other server.
class ReshardingWatch {
public:
    /// Call it before the first step and after the last.
    Task<Done> look(Client& client);

    [[nodiscard]] bool haveSlotsMoved() const { return m_haveSlotsMoved; }

private:
    /// Each range of slots with its primary's id.
    QList<QByteArray> m_ranges;
    bool m_haveSlotsMoved = false;
};

} // namespace scoreline::inline server
