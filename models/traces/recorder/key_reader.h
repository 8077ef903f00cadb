#pragma once

#include "models/keys/session/session.h"
#include "models/traces/recorder/capture.h"

namespace scoreline::traces {

// What is read of the keys, at a recording's start and again at its end.
inline constexpr qint64 maxItemsOfOneKey = 50'000;
inline constexpr qint64 maxBytesOfOneKey = qint64{8} * 1024 * 1024;
inline constexpr qint64 maxKeysRead = 20'000;
inline constexpr qint64 maxItemsRead = 500'000;
inline constexpr qint64 maxBytesOfAllKeys = qint64{64} * 1024 * 1024;

/// Reads keys' contents for a recording. Each key is read by one command, so that the reply is of one moment.
class KeyReader {
public:
    struct Plan {
        QByteArray key;
        QByteArray type;
        /// Why the contents are not read, as in an Unread event. Empty if they are.
        QByteArray whyUnread;
        qint64 bytes = 0;
    };

    /// Of a set that is too large, only `member` is read.
    KeyReader(Session& session, Capture& capture, std::optional<QByteArray> member)
        : m_session(session), m_capture(capture), m_member(std::move(member))
    {
    }

    /// Finds the keys' types and sizes.
    Task<QList<Plan>> plan(QList<QByteArray> keys);
    /// MONITOR must be running.
    Task<Done> read(QList<Plan> plans);

    [[nodiscard]] bool hasRoom() const { return m_keys < maxKeysRead; }
    void renewLimits() { m_keys = m_items = m_bytes = 0; }

private:
    void decide(Plan& plan, const Result<Reply>& size, const Result<Reply>& memory);
    [[nodiscard]] std::optional<Command> contentsRead(const Plan& plan) const;
    Task<Done> readTogether(QList<Plan> plans);
    QList<Event> eventsOf(Plan& plan, const Result<Reply>& contents) const;

    Session& m_session;
    Capture& m_capture;
    std::optional<QByteArray> m_member;
    qint64 m_keys = 0;
    qint64 m_items = 0;
    qint64 m_bytes = 0;
};

} // namespace scoreline::traces
