#pragma once

#include "models/server/redis/policy.h"

namespace scoreline::inline keys {

/// Holds the messages of a subscription until they are shown. A flood is counted, not kept.
class MessageFeed {
public:
    static constexpr qsizetype maxAtOnce = 25;
    static constexpr qsizetype maxMessageBytes = 2048;

    MessageFeed() = default;
    /// `patterns` are empty for SUBSCRIBE.
    MessageFeed(QList<QByteArray> patterns, Policy policy);

    /// Drops the keyspace events of keys outside the scope.
    void add(const QByteArray& channel, const QByteArray& message);
    /// The messages since the last call, as redis-cli prints them.
    QString takeText();
    /// How many did not fit since the last call.
    qint64 takeSkipped() { return std::exchange(m_skipped, 0); }

    [[nodiscard]] qint64 count() const { return m_count; }

private:
    QList<QByteArray> m_patterns;
    Policy m_policy;
    QStringList m_waiting;
    qint64 m_skipped = 0;
    qint64 m_count = 0;
};

} // namespace scoreline::inline keys
