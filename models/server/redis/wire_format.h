#pragma once

#include "models/base/error.h"
#include "models/server/redis/command.h"
#include "models/server/redis/reply.h"

#include <memory>

namespace scoreline::inline server {

inline constexpr qint64 maxReplyBytes = qint64{256} * 1024 * 1024;
inline constexpr qint64 maxReplyItems = 1'000'000;

/// The error that closes a connection when a reply exceeds these limits.
Error replyOverLimit();

QByteArray encodeCommand(const QList<QByteArray>& arguments);
QByteArray encodeCommands(const QList<Command>& commands);

/// Parses a stream of replies through hiredis, within the limits above.
class ReplyReader {
public:
    ReplyReader();
    Q_DISABLE_COPY_MOVE(ReplyReader)
    ~ReplyReader();

    /// The replies that these bytes complete. After an error the stream cannot be read further.
    Result<QList<Reply>> feed(const QByteArray& bytes);

private:
    struct State;
    std::unique_ptr<State> m_state;
};

} // namespace scoreline::inline server
