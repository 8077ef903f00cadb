#pragma once

// Bounds reads and writes by bytes as well as by count, so that large members do not block the server.

#include <QList>

#include <algorithm>

namespace scoreline::inline base {

inline constexpr qint64 mostBatchBytes = qint64{1024} * 1024;

/// Takes up to `most` items off the front, as many as fit into a batch. A larger item goes alone.
template <typename T, typename BytesOf>
QList<T> takeBatch(QList<T>& items, qsizetype most, BytesOf bytesOf)
{
    qsizetype count = 0;
    for (qint64 bytes = 0; count < std::min(most, items.size()); ++count) {
        bytes += bytesOf(items.at(count));
        if (count > 0 && bytes > mostBatchBytes) {
            break;
        }
    }
    QList<T> batch(items.cbegin(), items.cbegin() + count);
    items.remove(0, count);
    return batch;
}

/// How many items to ask for, where only the reply tells their size. It starts small, and grows while the
/// items are small.
class AdaptiveCount {
public:
    AdaptiveCount(qint64 first, qint64 most) : m_count(first), m_most(most) {}

    [[nodiscard]] qint64 count() const { return m_count; }

    /// With the size to expect of an item, by the latest reply.
    void adaptTo(qint64 itemBytes)
    {
        constexpr qint64 growth = 8;
        const qint64 fitting = mostBatchBytes / std::max<qint64>(itemBytes, 1);
        m_count = std::clamp<qint64>(std::min(m_count * growth, fitting), 1, m_most);
    }

private:
    qint64 m_count;
    qint64 m_most;
};

} // namespace scoreline::inline base
