#pragma once

#include "models/base/async/task_slot.h"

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

} // namespace scoreline::inline base
