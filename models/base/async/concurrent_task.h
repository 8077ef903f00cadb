#pragma once

#include "models/base/async/task_slot.h"

#include <deque>
#include <vector>

namespace scoreline::inline base {

/// Starts a task at once, so that its round trips overlap with those of the owning task. If the owner never
/// calls join(), the task is cancelled when the owner ends.
template <typename T>
class ConcurrentTask {
public:
    ConcurrentTask(Task<T> task, Origin origin)
    {
        m_slot.start(
            std::move(task), [ended = m_ended](Result<T> result) { ended.resolve(std::move(result)); },
            origin);
    }

    /// Call it only once.
    Task<T> join()
    {
        Result<T> result = co_await m_ended;
        co_await addBytesReceived(m_slot.bytesReceived());
        co_return result;
    }

private:
    Completion<T> m_ended;
    TaskSlot m_slot;
};

/// Starts all tasks at once, so that their round trips overlap. Each has its own outcome.
template <typename T>
Task<QList<Result<T>>> runTogether(std::vector<Task<T>> tasks)
{
    const Origin origin = co_await currentOrigin();
    std::deque<ConcurrentTask<T>> running;
    for (Task<T>& task : tasks) {
        running.emplace_back(std::move(task), origin);
    }
    QList<Result<T>> results;
    for (ConcurrentTask<T>& task : running) {
        const Result<T> result = co_await attempt(task.join());
        results.append(result);
    }
    co_return results;
}

} // namespace scoreline::inline base
