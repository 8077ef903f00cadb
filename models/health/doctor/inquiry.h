#pragma once

#include "models/keys/session/session.h"

namespace scoreline::health {

/// Commands for one round trip, each with the place where its answer goes.
struct Inquiry {
    /// A refusal replaces `place`, which must outlive the inquiry. While there is none, `take` is given the
    /// value of `place` and the reply.
    template <typename T, typename Take>
    void ask(Command command, Result<T>& place, Take take)
    {
        commands.append(std::move(command));
        takers.append([&place, take](const Result<Reply>& reply) {
            if (place && reply) {
                take(*place, *reply);
            } else if (place) {
                place = fail(reply.error());
            }
        });
    }

    QList<Command> commands;
    QList<std::function<void(const Result<Reply>&)>> takers;
};

inline Task<Done> send(Session& session, Inquiry inquiry)
{
    const QList<Result<Reply>> replies = co_await session.sizes.lookEach(inquiry.commands);
    for (qsizetype index = 0; index < replies.size(); ++index) {
        inquiry.takers[index](replies[index]);
    }
    co_return Done{};
}

} // namespace scoreline::health
