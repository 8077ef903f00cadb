#pragma once

#include "models/keys/edits/guarded_write.h"
#include "models/keys/session/session.h"

namespace scoreline::inline keys {

/// A key with more items is not copied.
inline constexpr qint64 maxCopiedItems = 100'000;

struct TypedKey {
    enum class Type { Hash, List, Set, SortedSet, Stream, String };

    QByteArray name;
    Type type = Type::Hash;
};

/// The contents of keys that are about to be deleted, so that they can be put back on any server version.
class KeyCopies {
public:
    /// Two round trips.
    Task<Done> read(Session& session, QList<TypedKey> keys);

    [[nodiscard]] bool exists(const QByteArray& key) const { return m_copies.contains(key); }
    /// As HGETALL, LRANGE, SMEMBERS, ZRANGE with scores, XRANGE or GET gave it. Nil if it does not exist.
    [[nodiscard]] const Reply& contentOf(const QByteArray& key) const;

    /// In Unix milliseconds. nullopt if it has no TTL, or does not exist.
    [[nodiscard]] std::optional<qint64> expiryOf(const QByteArray& key) const
    {
        return m_copies.value(key).expiry;
    }

    /// Adds the deletion of these keys to `removal`, and their return to `undo`. Returns false if one is too
    /// large to copy.
    bool planDeletion(const QList<TypedKey>& keys, GuardedWrite& removal, GuardedWrite& undo) const;

private:
    struct Copy {
        qint64 size = 0;
        Reply content;
        /// In Unix milliseconds.
        std::optional<qint64> expiry;
    };

    QHash<QByteArray, Copy> m_copies;
};

} // namespace scoreline::inline keys
