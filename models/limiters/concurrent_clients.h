#pragma once

#include "models/base/async/task_slot.h"
#include "models/keys/session/session.h"

#include <list>
#include <vector>

namespace scoreline::limiters {

/// Starts every task before it waits for any. The outcomes are in the order of the tasks.
template <typename T>
Task<QList<Result<T>>> runConcurrently(std::vector<Task<T>> tasks)
{
    const Origin origin = co_await currentOrigin();
    QList<Result<T>> outcomes(static_cast<qsizetype>(tasks.size()));
    qsizetype waiting = outcomes.size();
    const Completion<Done> finished;
    std::list<TaskSlot> running;
    for (Task<T>& task : tasks) {
        const auto place = static_cast<qsizetype>(running.size());
        const auto keep = [&outcomes, &waiting, place, finished](Result<T> outcome) {
            outcomes[place] = std::move(outcome);
            if (--waiting == 0) {
                finished.resolve(Done{});
            }
        };
        running.emplace_back().start(std::move(task), keep, origin);
    }
    if (waiting > 0) {
        co_await finished;
    }
    co_return outcomes;
}

/// Extra connections for the same user, which simulate the clients of a service.
class SimulatedClients {
public:
    SimulatedClients(Session& session, int count);

    /// Connects them all in advance, so that none is late for its first request.
    Task<Done> open();
    [[nodiscard]] Session& at(int connection) const
    {
        return *m_sessions.at(static_cast<std::size_t>(connection));
    }

private:
    std::vector<std::unique_ptr<Session>> m_sessions;
};

} // namespace scoreline::limiters
