#pragma once

#include "models/base/async/batch_work.h"
#include "models/base/async/task_slot.h"

#include <QTimer>

namespace scoreline::inline base {

/// Runs one long operation at a time, with its progress, its throttle and Stop.
///
/// An operation's name reads "The sweep of shop:expiry". While it runs, another one fails with a Conflict. A
/// read that may be dropped has no name, and gives way to the next operation.
class OperationRunner : public QObject {
    Q_OBJECT

public:
    OperationRunner();

    /// `work` takes a ProgressControl and returns a Task<T>. `onEnd` takes the Result<T>.
    template <typename Work, typename OnEnd>
    void start(const QString& name, Work work, OnEnd onEnd, Origin origin = Origin::User)
    {
        if (const Result<Done> idle = checkIdle(); !idle) {
            onEnd(Result<typename std::invoke_result_t<Work, ProgressControl>::Value>(fail(idle.error())));
            return;
        }
        m_task.start(
            work(begin(name)),
            [this, name, onEnd](const auto& result) {
                end();
                onEnd(result);
                emit ended(name);
            },
            origin);
    }

    /// The same, as a step of another task.
    template <typename T>
    Task<T> run(QString name, std::function<Task<T>(const ProgressControl&)> work)
    {
        const Completion<T> finished;
        start(name, work, [finished](const Result<T>& result) { finished.resolve(result); });
        co_return co_await finished;
    }

    /// The operation ends after its current batch.
    void stop() { m_stop.request_stop(); }
    /// Drops an operation that has no name, without calling its `onEnd`.
    void cancelRead();
    /// Items per second, or 0 for no limit.
    void setThrottle(qint64 maxPerSecond) { m_maxPerSecond = maxPerSecond; }

    /// Fails while a named operation runs.
    [[nodiscard]] Result<Done> checkIdle() const;
    [[nodiscard]] bool isRunning() const { return m_isRunning; }
    [[nodiscard]] bool isReading() const { return m_isRunning && m_name.isEmpty(); }
    [[nodiscard]] bool wasStopped() const { return m_stop.stop_requested(); }
    [[nodiscard]] const Progress& progress() const { return m_progress; }
    /// "The sweep of shop:expiry is at 500 of 3,000." Empty unless a named operation runs.
    [[nodiscard]] QString stateText() const;

signals:
    void runningChanged(bool isRunning);
    /// At most four times a second.
    void advanced();
    /// After `onEnd`.
    void ended(const QString& name);

private:
    ProgressControl begin(const QString& name);
    void end();

    QString m_name;
    bool m_isRunning = false;
    qint64 m_maxPerSecond = 0;
    std::stop_source m_stop;
    Progress m_progress;
    QTimer m_nextUpdate;
    TaskSlot m_task;
};

} // namespace scoreline::inline base
