#pragma once

#include <QHash>
#include <QString>

namespace scoreline::inline keys {

/// The library name of Scoreline's own queues.
inline constexpr const char* ownLibrary = "scoreline";

/// Identifies one queue in a database.
struct QueueAddress {
    /// The queues of one library under one prefix, which may share keys and workers.
    [[nodiscard]] QueueAddress installation() const { return {library, prefix}; }
    [[nodiscard]] bool isInstallation() const { return name.isEmpty(); }

    bool operator==(const QueueAddress&) const = default;

    QString library;
    QByteArray prefix;
    /// Empty for a whole installation. The key, for a stream and for a queue that is a single sorted set.
    QByteArray name;
    /// A stream's consumer group.
    QByteArray group;
};

inline size_t qHash(const QueueAddress& address, size_t seed = 0)
{
    return qHashMulti(seed, address.library, address.prefix, address.name, address.group);
}

} // namespace scoreline::inline keys
