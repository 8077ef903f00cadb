#pragma once

// The project's one coroutine type. Inside a Task:
//
//     T value = co_await task;                   an error ends this task too
//     T value = co_await result;                 the same for a Result<T>
//     Result<T> result = co_await attempt(task); the error is returned
//
// A TaskSlot starts a task and owns its frames, so they are destroyed with the slot's owner.
// GCC 12 destroys lambdas and brace-initialised temporaries twice when they appear inside a co_await
// expression: give them a name first.

#include "models/base/error.h"

#include <coroutine>
#include <memory>
#include <utility>

namespace scoreline::inline base {

/// What started the work. The command log lists only the user's commands.
enum class Origin {
    User,
    Routine,    ///< A refresh that someone is waiting for.
    Background, ///< A timer alone. Its reads are paced by the session's ReadBudget.
};

template <typename T>
class Task;
template <typename T>
class Completion;

namespace detail {

/// One started task. It stays alive while it runs, even if its slot releases it meanwhile.
struct Run {
    Run() = default;
    Q_DISABLE_COPY_MOVE(Run)
    virtual ~Run() = default;
    virtual void deliverIfFinished() = 0;

    Origin origin = Origin::User;
    qint64 bytesReceived = 0;
    bool abandoned = false;
    bool delivered = false;
};

inline void resume(const std::weak_ptr<Run>& weakRun, std::coroutine_handle<> handle)
{
    if (const std::shared_ptr<Run> run = weakRun.lock()) {
        handle.resume();
        run->deliverIfFinished();
    }
}

struct Frame {
    /// Ends this frame, and on an error each caller that does not handle it. Returns what runs next.
    std::coroutine_handle<> finish() noexcept
    {
        Frame* frame = this;
        while (frame->error && frame->failsWith != nullptr) {
            frame->failsWith->error = frame->error;
            frame = frame->failsWith;
        }
        frame->finished = true;
        return frame->continuation;
    }

    std::optional<Error> error;
    Frame* failsWith = nullptr;
    std::coroutine_handle<> continuation = std::noop_coroutine();
    std::weak_ptr<Run> run;
    bool finished = false;
};

template <typename T>
struct Attempt {
    explicit Attempt(Task<T> wrapped) : task(std::move(wrapped)) {}
    Task<T> task;
};

// The language fixes the names of the coroutine hooks below.
// NOLINTBEGIN(readability-identifier-naming)

template <typename T, bool handlesError>
class TaskAwaiter : public std::suspend_always {
public:
    TaskAwaiter(Task<T> task, Frame& caller) : m_task(std::move(task)), m_caller(&caller) {}

    std::coroutine_handle<> await_suspend(std::coroutine_handle<> caller)
    {
        Frame& frame = m_task.frame();
        frame.continuation = caller;
        frame.run = m_caller->run;
        frame.failsWith = handlesError ? nullptr : m_caller;
        return m_task.handle();
    }

    auto await_resume()
    {
        if constexpr (handlesError) {
            return m_task.takeResult();
        } else {
            return *m_task.takeResult();
        }
    }

private:
    Task<T> m_task;
    Frame* m_caller;
};

template <typename T>
class ResultAwaiter {
public:
    ResultAwaiter(Result<T> result, Frame& frame) : m_result(std::move(result)), m_frame(&frame) {}

    [[nodiscard]] bool await_ready() const { return m_result.has_value(); }
    std::coroutine_handle<> await_suspend(std::coroutine_handle<> /*caller*/)
    {
        m_frame->error = m_result.error();
        return m_frame->finish();
    }
    T await_resume() { return *std::move(m_result); }

private:
    Result<T> m_result;
    Frame* m_frame;
};

template <typename T>
struct Pending {
    std::optional<Result<T>> result;
    std::coroutine_handle<> waiter;
    std::weak_ptr<Run> run;
};

template <typename T>
class CompletionAwaiter {
public:
    explicit CompletionAwaiter(std::shared_ptr<Pending<T>> pending) : m_pending(std::move(pending)) {}

    [[nodiscard]] bool await_ready() const { return m_pending->result.has_value(); }
    void await_suspend(std::coroutine_handle<> waiter) { m_pending->waiter = waiter; }
    Result<T> await_resume() { return *std::move(m_pending->result); }

private:
    std::shared_ptr<Pending<T>> m_pending;
};

struct FinalAwaiter : std::suspend_always {
    template <typename Promise>
    std::coroutine_handle<> await_suspend(std::coroutine_handle<Promise> handle) noexcept
    {
        return handle.promise().finish();
    }
};

struct OriginQuery {};

struct Download {
    qint64 bytes;
};

template <typename T>
struct Promise : Frame {
    Task<T> get_return_object() { return Task<T>(std::coroutine_handle<Promise>::from_promise(*this)); }
    std::suspend_always initial_suspend() noexcept { return {}; }
    FinalAwaiter final_suspend() noexcept { return {}; }
    void unhandled_exception() { std::terminate(); }

    void return_value(Result<T> result)
    {
        if (result) {
            value = *std::move(result);
        } else {
            error = result.error();
        }
    }

    template <typename U>
    TaskAwaiter<U, false> await_transform(Task<U> task)
    {
        return {std::move(task), *this};
    }
    template <typename U>
    TaskAwaiter<U, true> await_transform(Attempt<U> wrapper)
    {
        return {std::move(wrapper.task), *this};
    }
    template <typename U>
    ResultAwaiter<U> await_transform(Result<U> result)
    {
        return {std::move(result), *this};
    }
    template <typename U>
    CompletionAwaiter<U> await_transform(const Completion<U>& completion)
    {
        return completion.awaitIn(run);
    }
    ResultAwaiter<Origin> await_transform(OriginQuery /*query*/) { return {run.lock()->origin, *this}; }

    std::suspend_never await_transform(Download download)
    {
        run.lock()->bytesReceived += download.bytes;
        return {};
    }

    std::optional<T> value;
};

// NOLINTEND(readability-identifier-naming)

} // namespace detail

/// Work that ends in a Result<T>. It starts when it is awaited or handed to a TaskSlot.
template <typename T>
class [[nodiscard]] Task {
public:
    using promise_type = detail::Promise<T>; // NOLINT(readability-identifier-naming)
    using Value = T;

    explicit Task(std::coroutine_handle<promise_type> handle) : m_handle(handle) {}
    Task(Task&& other) noexcept : m_handle(std::exchange(other.m_handle, {})) {}
    Task(const Task&) = delete;
    Task& operator=(const Task&) = delete;
    Task& operator=(Task&&) = delete;
    ~Task()
    {
        if (m_handle) {
            m_handle.destroy();
        }
    }

    [[nodiscard]] std::coroutine_handle<> handle() const { return m_handle; }
    [[nodiscard]] detail::Frame& frame() const { return m_handle.promise(); }

    Result<T> takeResult()
    {
        promise_type& promise = m_handle.promise();
        if (promise.error) {
            return fail(*promise.error);
        }
        return *std::move(promise.value);
    }

private:
    std::coroutine_handle<promise_type> m_handle;
};

template <typename T>
detail::Attempt<T> attempt(Task<T> task)
{
    return detail::Attempt<T>(std::move(task));
}

/// `co_await currentOrigin()` gives the Origin that the running task was started with.
inline detail::OriginQuery currentOrigin()
{
    return {};
}

/// `co_await addBytesReceived(bytes)` adds to the running task's byte count, which a Poller uses for pacing.
inline detail::Download addBytesReceived(qint64 bytes)
{
    return {bytes};
}

/// Bridges a callback into a task: hand a copy to the callback, then co_await it for a Result<T>.
/// Only the first resolve() counts, and it does nothing if the task has been destroyed.
template <typename T>
class Completion {
public:
    void resolve(Result<T> result) const
    {
        const std::shared_ptr<detail::Pending<T>> pending = m_pending;
        if (pending->result) {
            return;
        }
        pending->result = std::move(result);
        if (pending->waiter) {
            detail::resume(pending->run, pending->waiter);
        }
    }

    [[nodiscard]] detail::CompletionAwaiter<T> awaitIn(const std::weak_ptr<detail::Run>& run) const
    {
        m_pending->run = run;
        return detail::CompletionAwaiter<T>(m_pending);
    }

private:
    std::shared_ptr<detail::Pending<T>> m_pending = std::make_shared<detail::Pending<T>>();
};

} // namespace scoreline::inline base
