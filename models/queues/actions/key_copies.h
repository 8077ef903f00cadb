#pragma once

#include "models/keys/session/session.h"
#include "models/queues/actions/guarded_write.h"

namespace scoreline::queues {

/// A key with more items is not copied.
inline constexpr qint64 maxCopiedItems = 100'000;

/// In Unix milliseconds, whatever the clock is set to.
qint64 realMillisecondsOf(const Clock& clock);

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

} // namespace scoreline::queues
