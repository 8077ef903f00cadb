#pragma once

#include "models/keys/facts/key_facts.h"

#include <QHash>

namespace scoreline::inline keys {

/// When a few keys are to expire, by this machine's clock. An event does not say when it was due, so the TTL
/// has to be read before it ends.
class DeadlineStore {
public:
    /// Reads the TTLs of this key, of the records of its members nearest to now, and of the known keys that
    /// are about to expire. Two round trips, of a bounded size.
    Task<Done> refresh(Session& session, std::optional<KeyFacts> watched);

    void note(const QByteArray& key, Instant deadline);
    /// Removes and returns the deadline for an event at this time. nullopt if unknown or clearly changed.
    std::optional<Instant> take(const QByteArray& key, Instant eventTime);
    void clear() { m_deadlines.clear(); }

    [[nodiscard]] qsizetype size() const { return m_deadlines.size(); }

private:
    /// Also forgets the keys that no longer matter.
    QList<QByteArray> keysToRead(const QList<QByteArray>& nearNow, const std::optional<QByteArray>& openKey);

    QHash<QByteArray, Instant> m_deadlines;
    /// Asking again would only fill the server's ACL log.
    QSet<QByteArray> m_denied;
};

} // namespace scoreline::inline keys
