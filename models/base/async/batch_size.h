#pragma once

// Bounds reads and writes by bytes as well as by count, so that large members do not block the server.

#include <QList>

#include <algorithm>

namespace scoreline::inline base {

inline constexpr qint64 maxBatchBytes = qint64{1024} * 1024;

/// Takes as many items off the front as fit into a batch, up to `maxCount`. An oversized item goes alone.
template <typename T, typename BytesOf>
QList<T> takeBatch(QList<T>& items, qsizetype maxCount, BytesOf bytesOf)
{
    qsizetype count = 0;
    for (qint64 bytes = 0; count < std::min(maxCount, items.size()); ++count) {
        bytes += bytesOf(items.at(count));
        if (count > 0 && bytes > maxBatchBytes) {
            break;
        }
    }
    QList<T> batch(items.cbegin(), items.cbegin() + count);
    items.remove(0, count);
    return batch;
}

/// How many items to request when only the reply reveals their size. It starts small, and grows while the
/// items are small.
class AdaptiveCount {
public:
    AdaptiveCount(qint64 first, qint64 maxCount) : m_count(first), m_maxCount(maxCount) {}

    [[nodiscard]] qint64 count() const { return m_count; }

    /// `itemBytes` is the expected size of an item, from the latest reply.
    void adaptTo(qint64 itemBytes)
    {
        constexpr qint64 growth = 8;
        const qint64 fitting = maxBatchBytes / std::max<qint64>(itemBytes, 1);
        m_count = std::clamp<qint64>(std::min(m_count * growth, fitting), 1, m_maxCount);
    }

private:
    qint64 m_count;
    qint64 m_maxCount;
};

} // namespace scoreline::inline base
