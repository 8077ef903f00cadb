#pragma once

#include "models/base/async/task.h"

namespace scoreline::inline base {

/// Runs one task at a time. Starting another, or destroying the slot, cancels the earlier one without calling
/// its callback: the newest request wins.
class TaskSlot {
public:
    TaskSlot() = default;
    Q_DISABLE_COPY_MOVE(TaskSlot)
    ~TaskSlot() { cancel(); }

    /// `onFinished` takes a Result<T>. It runs before start() returns if the task never has to wait.
    template <typename T, typename Callback>
    void start(Task<T> task, Callback onFinished, Origin origin = Origin::User)
    {
        cancel();
        const auto run = std::make_shared<TypedRun<T, Callback>>(std::move(task), std::move(onFinished));
        run->origin = origin;
        run->task.frame().run = run;
        m_run = run;
        detail::resume(run, run->task.handle());
    }

    void cancel()
    {
        if (m_run) {
            m_run->abandoned = true;
            m_run.reset();
        }
    }

    [[nodiscard]] bool isBusy() const { return m_run && !m_run->delivered; }

    /// Bytes received by the latest task.
    [[nodiscard]] qint64 bytesReceived() const { return m_run ? m_run->bytesReceived : 0; }

private:
    template <typename T, typename Callback>
    struct TypedRun final : detail::Run {
        TypedRun(Task<T> work, Callback callback) : task(std::move(work)), onFinished(std::move(callback)) {}

        void deliverIfFinished() override
        {
            if (task.frame().finished && !abandoned && !std::exchange(delivered, true)) {
                onFinished(task.takeResult());
            }
        }

        Task<T> task;
        Callback onFinished;
    };

    std::shared_ptr<detail::Run> m_run;
};

} // namespace scoreline::inline base
