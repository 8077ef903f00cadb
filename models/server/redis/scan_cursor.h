#pragma once

#include "models/server/redis/endpoint.h"

namespace scoreline::inline server {

/// A place in a SCAN over several primaries, written `CURSOR@host:port`. `0` is the start, and the end.
struct ScanCursor {
    /// Starts over if the node that it names is gone. Nothing if there are no primaries.
    static std::optional<ScanCursor> read(const QByteArray& text, const QList<NodeAddress>& primaries);

    /// Where to go on, once this node has answered with `next`.
    [[nodiscard]] QByteArray followedBy(const QByteArray& next, const QList<NodeAddress>& primaries) const;

    NodeAddress node;
    /// As that node knows it.
    QByteArray cursor;
};

} // namespace scoreline::inline server
