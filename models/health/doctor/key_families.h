#pragma once

#include "models/base/common.h"

#include <QHash>
#include <QSet>

namespace scoreline::health {

/// A family of this many keys is one subject, whatever its kind.
inline constexpr qint64 minKeysInAFamily = 20;

/// The keys that a scan has found, by families of similar names. It keeps only as many of a family as
/// can be checked, so that 100,000 limiter keys do not hide the one index.
class KeyFamilies {
public:
    using Naming = QByteArray (*)(const QByteArray& key);

    explicit KeyFamilies(qint64 maxKeys, Naming naming = familyOf) : m_maxKeys(maxKeys), m_naming(naming) {}

    /// The glob of the key's family: `user:*:feed` if a part has a digit, and otherwise `ratelimit:*`.
    static QByteArray globOf(const QByteArray& key);

    void add(const QByteArray& key);
    /// At most `maxKeys`, an equal share from each family, starting with the smallest.
    [[nodiscard]] QList<QByteArray> keysToCheck() const;

    [[nodiscard]] qint64 keyCount() const { return m_keyCount; }
    /// True if some keys are neither checked nor stood for by a large family's.
    [[nodiscard]] bool lacksFamilies() const;
    /// The number of keys that are named like this one.
    [[nodiscard]] qint64 sizeOfFamily(const QByteArray& key) const;
    [[nodiscard]] QByteArray nameOfFamily(const QByteArray& key) const { return m_naming(key); }
    /// Identifies a sorted set's family.
    static QByteArray familyOf(const QByteArray& key);

private:
    struct Family {
        QSet<QByteArray> keys;
        qint64 size = 0;
    };

    qint64 m_maxKeys;
    Naming m_naming;
    qint64 m_keyCount = 0;
    QHash<QByteArray, Family> m_families;
};

} // namespace scoreline::health
