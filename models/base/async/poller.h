#pragma once

#include "models/base/async/task_slot.h"

#include <QElapsedTimer>
#include <QTimer>

namespace scoreline::inline base {

/// Repeats a read while it is active. Reads never overlap, and slow or large ones are spaced further apart,
/// so that polling adds little load to a struggling server.
class Poller {
public:
    /// `read` makes a Task<T>, and `show` takes its Result<T>.
    template <typename Read, typename Show>
    Poller(std::chrono::milliseconds interval, Read read, Show show) : Poller(interval)
    {
        m_startRead = [this, read, show](Origin origin) {
            m_slot.start(
                read(),
                [this, show](auto result) {
                    scheduleNext();
                    show(std::move(result));
                },
                origin);
        };
    }

    /// Activating reads at once. An inactive poller sends nothing.
    void setActive(bool active, Origin origin = Origin::User);
    /// While paused, it reads only when restart() or readSoon() ask it to.
    void setPaused(bool paused);
    /// Takes effect from the next wait.
    void setInterval(std::chrono::milliseconds interval) { m_interval = interval; }
    /// Cancels the running read, because its query has changed, and reads now.
    void restart(Origin origin = Origin::User);
    /// Reads again as soon as the running read has ended. For changes that come in bursts.
    void readSoon();

    [[nodiscard]] bool isActive() const { return m_active; }
    /// True until a read that started after the last restart() or readSoon() has ended.
    [[nodiscard]] bool isBehind() const { return m_active && m_behind; }

private:
    explicit Poller(std::chrono::milliseconds interval);
    void read(Origin origin);
    void scheduleNext();

    std::chrono::milliseconds m_interval;
    std::function<void(Origin)> m_startRead;
    QTimer m_timer;
    QElapsedTimer m_readTime;
    bool m_active = false;
    bool m_paused = false;
    bool m_readRequested = false;
    bool m_behind = false;
    TaskSlot m_slot;
};

} // namespace scoreline::inline base
