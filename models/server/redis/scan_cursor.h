#pragma once

#include "models/server/redis/endpoint.h"

namespace scoreline::inline server {

/// A position in a SCAN over several primaries, written `CURSOR@host:port`. `0` is the start and the end.
struct ScanCursor {
    /// Starts over if the node that it names is gone. nullopt if there are no primaries.
    static std::optional<ScanCursor> read(const QByteArray& text, const QList<NodeAddress>& primaries);

    /// The cursor to continue with, after this node has returned `next`.
    [[nodiscard]] QByteArray followedBy(const QByteArray& next, const QList<NodeAddress>& primaries) const;

    NodeAddress node;
    /// That node's own cursor.
    QByteArray cursor;
};

} // namespace scoreline::inline server
