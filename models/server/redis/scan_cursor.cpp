#include "models/server/redis/scan_cursor.h"

#include <algorithm>

namespace scoreline::inline server {

std::optional<ScanCursor> ScanCursor::read(const QByteArray& text, const QList<NodeAddress>& primaries)
{
    const qsizetype at = text.indexOf('@');
    const qsizetype colon = text.lastIndexOf(':');
    if (at < 0 || colon < at) {
        return primaries.isEmpty() ? std::nullopt : std::optional(ScanCursor{primaries.first(), text});
    }
    const NodeAddress named{QString::fromUtf8(text.mid(at + 1, colon - at - 1)), text.mid(colon + 1).toInt()};
    if (primaries.contains(named)) {
        return ScanCursor{named, text.left(at)};
    }
    // Its keys moved to nodes that may have been scanned already. SCAN may repeat keys, not skip them.
    return read("0", primaries);
}

QByteArray ScanCursor::followedBy(const QByteArray& next, const QList<NodeAddress>& primaries) const
{
    const auto later = std::upper_bound(primaries.begin(), primaries.end(), node);
    if (next == "0" && later == primaries.end()) {
        return next;
    }
    const NodeAddress& place = next == "0" ? *later : node;
    return next + '@' + place.host.toUtf8() + ':' + QByteArray::number(place.port);
}

} // namespace scoreline::inline server
