#pragma once

#include "models/queues/descriptions/library_description.h"
#include "models/queues/records/queue_reader.h"

namespace scoreline::queues {

/// How far from its head a list is searched for a known member.
inline constexpr qint64 maxListSearchDepth = 100'000;

/// A Redis key that holds some of a lane's jobs, ordered as workers take them.
struct BackingKey {
    using Kind = KeyKind;

    [[nodiscard]] bool isList() const
    {
        return kind == Kind::ListTakenFromLeft || kind == Kind::ListTakenFromRight;
    }
    [[nodiscard]] Command readSize() const;
    /// Only for a list or a sorted set.
    [[nodiscard]] Command readRange(qint64 first, qint64 count) const;
    /// The first `count` jobs, or about as many of a set or a hash.
    [[nodiscard]] Command readFirst(qint64 count) const;
    /// Only for a list or a sorted set.
    [[nodiscard]] Command readLast(qint64 count) const;

    bool operator==(const BackingKey&) const = default;

    Kind kind = Kind::SortedSet;
    QByteArray key;
};

struct BackingKeyItem {
    QByteArray key;
    QByteArray member;
    std::optional<double> score;
    /// The number of items before it in its key.
    std::optional<qint64> place;
};

/// Parses the reply to readRange(), in the order in which workers take the jobs.
QList<BackingKeyItem> itemsOfRange(const BackingKey& backingKey, qint64 first, const Reply& reply);
/// The same for readFirst() and readLast(), without the items' places.
QList<BackingKeyItem> itemsIn(const BackingKey& backingKey, const Reply& reply);

struct BackingKeySlice {
    BackingKey backingKey;
    qint64 first = 0;
    qint64 count = 0;
};

/// One round trip, unless a slice lies deep in a set or a hash.
Task<QList<BackingKeyItem>> readSlices(QueueReader& reader, QList<BackingKeySlice> slices);

struct BackingKeySearch {
    std::optional<BackingKeyItem> found;
    /// The search reached its limit before the end of a key.
    bool gaveUp = false;
    std::optional<Error> failure;
    /// The search was too expensive to repeat automatically.
    bool wasLong = false;
};

/// Searches all the keys in parallel, in small steps, for a member that contains `part` and satisfies `fits`.
/// Stops once the server has scanned about `maxScannedBytes`, or at a built-in limit.
Task<BackingKeySearch> searchBackingKeys(QueueReader& reader, QList<BackingKey> backingKeys, QByteArray part,
                                         std::function<bool(const QByteArray&)> fits, qint64 maxScannedBytes);

} // namespace scoreline::queues
