#pragma once

#include "models/keys/session/session.h"

namespace scoreline::health {

/// Commands for one round trip, each with a destination for its reply.
struct EvidenceBatch {
    /// An error reply is stored in `place`, which must outlive the batch. Until then, `take` is called with
    /// the value of `place` and the reply.
    template <typename T, typename Take>
    void ask(Command command, Result<T>& place, Take take)
    {
        commands.append(std::move(command));
        handlers.append([&place, take](const Result<Reply>& reply) {
            if (place && reply) {
                take(*place, *reply);
            } else if (place) {
                place = fail(reply.error());
            }
        });
    }

    QList<Command> commands;
    QList<std::function<void(const Result<Reply>&)>> handlers;
};

inline Task<Done> send(Session& session, EvidenceBatch batch)
{
    const QList<Result<Reply>> replies = co_await session.sizes.readEach(batch.commands);
    for (qsizetype index = 0; index < replies.size(); ++index) {
        batch.handlers[index](replies[index]);
    }
    co_return Done{};
}

} // namespace scoreline::health
