#include "models/base/platform/platform_groups.h"

#include <QProcess>

#include <csignal>

#include <unistd.h>

namespace scoreline::inline base {

void useOwnProcessGroup(QProcess& child)
{
    child.setChildProcessModifier([earlier = child.childProcessModifier()] {
        ::setpgid(0, 0);
        if (earlier) {
            earlier();
        }
    });
}

void signalProcessGroup(const QProcess& child, StopSignal stopSignal)
{
    const auto id = static_cast<pid_t>(child.processId());
    const int signal = stopSignal == StopSignal::Terminate ? SIGTERM : SIGKILL;
    // A child that has only just been forked has no group yet.
    if (id > 0 && ::kill(-id, signal) != 0) {
        ::kill(id, signal);
    }
}

} // namespace scoreline::inline base
