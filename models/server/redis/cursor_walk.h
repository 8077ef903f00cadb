#pragma once

#include "models/server/redis/client.h"

namespace scoreline::inline server {

/// The position in a SCAN, SSCAN, HSCAN or ZSCAN. An element may come more than once.
class CursorWalk {
public:
    /// `scan` is the command up to its cursor: `ZSCAN KEY`.
    explicit CursorWalk(Command scan, QByteArray match = "*")
        : m_scan(std::move(scan)), m_match(std::move(match))
    {
    }
    /// An empty `type` means keys of any type.
    static CursorWalk overKeys(QByteArray match, QByteArray type = {});

    /// Sends nextCommand(), advances, and returns the list of elements.
    Task<Reply> step(Client& client, qint64 count);

    // For a caller that sends the command itself.
    [[nodiscard]] Command nextCommand(qint64 count) const;
    /// Fails if the cursor does not advance, which would otherwise loop forever.
    Result<Done> advance(const Reply& reply);

    [[nodiscard]] const Command& scan() const { return m_scan; }
    [[nodiscard]] bool isAtStart() const { return m_cursor == "0" && !m_isFinished; }
    [[nodiscard]] bool isFinished() const { return m_isFinished; }
    /// Where the next step starts.
    [[nodiscard]] const QByteArray& cursor() const { return m_cursor; }
    void moveTo(const QByteArray& cursor) { m_cursor = cursor; }

private:
    Command m_scan;
    QByteArray m_match;
    QByteArray m_type;
    QByteArray m_cursor = "0";
    bool m_isFinished = false;
};

} // namespace scoreline::inline server
