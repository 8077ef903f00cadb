#pragma once

#include "models/queues/libraries/queue_reader.h"

namespace scoreline::queues {

/// How far from its head a list is searched for a known member.
inline constexpr qint64 deepestListPlace = 100'000;

/// One key that holds some of a lane's jobs. Its order is the one in which workers take them.
struct Shelf {
    enum class Kind {
        SortedSet,
        ListTakenFromLeft,
        ListTakenFromRight,
        Set,
        HashValues,
    };

    [[nodiscard]] bool isList() const
    {
        return kind == Kind::ListTakenFromLeft || kind == Kind::ListTakenFromRight;
    }
    [[nodiscard]] Command readSize() const;
    /// Of a list or a sorted set.
    [[nodiscard]] Command readRange(qint64 first, qint64 count) const;

    Kind kind = Kind::SortedSet;
    QByteArray key;
};

struct ShelfItem {
    QByteArray key;
    QByteArray member;
    std::optional<double> score;
    /// How many come before it on its shelf.
    std::optional<qint64> place;
};

/// The reply to readRange(), in the shelf's order.
QList<ShelfItem> itemsOfRange(const Shelf& shelf, qint64 first, const Reply& reply);

struct ShelfSlice {
    Shelf shelf;
    qint64 first = 0;
    qint64 count = 0;
};

/// One round trip, unless a slice lies deep in a set or a hash.
Task<QList<ShelfItem>> readSlices(QueueReader& reader, QList<ShelfSlice> slices);

struct ShelfSearch {
    std::optional<ShelfItem> found;
    /// It reached its bound before the end of a shelf.
    bool gaveUp = false;
    std::optional<Error> failure;
    /// It is too dear to be repeated unasked.
    bool wasLong = false;
};

/// Looks through all the shelves side by side, in small steps, for a member that holds `part` and fits. It
/// gives up once the server has looked through about `mostScannedBytes`, or at a bound of its own.
Task<ShelfSearch> searchShelves(QueueReader& reader, QList<Shelf> shelves, QByteArray part,
                                std::function<bool(const QByteArray&)> fits, qint64 mostScannedBytes);

} // namespace scoreline::queues
