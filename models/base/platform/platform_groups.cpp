#include "models/base/platform/platform_groups.h"

#include <QProcess>

#include <csignal>

#include <unistd.h>

namespace scoreline::inline base {

void giveOwnGroup(QProcess& child)
{
    child.setChildProcessModifier([earlier = child.childProcessModifier()] {
        ::setpgid(0, 0);
        if (earlier) {
            earlier();
        }
    });
}

void endGroupOf(const QProcess& child, Firmness firmness)
{
    const auto id = static_cast<pid_t>(child.processId());
    const int signal = firmness == Firmness::Ask ? SIGTERM : SIGKILL;
    // A child that has only just been forked has no group yet.
    if (id > 0 && ::kill(-id, signal) != 0) {
        ::kill(id, signal);
    }
}

} // namespace scoreline::inline base
