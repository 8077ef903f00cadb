#include "models/base/platform/platform_streams.h"

#include <QProcess>

#include <array>
#include <cerrno>
#include <csignal>

#include <fcntl.h>
#include <sys/socket.h>
#include <unistd.h>
#ifdef Q_OS_LINUX
#include <sys/prctl.h>
#endif

namespace scoreline::inline base {

Result<qintptr> startOnSocket(QProcess& child)
{
    std::array<int, 2> ends = {-1, -1};
    if (::socketpair(AF_UNIX, SOCK_STREAM, 0, ends.data()) != 0) {
        return fail(ErrorKind::Unreachable, qt_error_string(errno));
    }
    for (const int end : ends) {
        ::fcntl(end, F_SETFD, FD_CLOEXEC);
    }
    child.setChildProcessModifier([theirs = ends[1]] {
        ::setsid();
        ::dup2(theirs, STDIN_FILENO);
        ::dup2(theirs, STDOUT_FILENO);
#ifdef Q_OS_LINUX
        ::prctl(PR_SET_PDEATHSIG, SIGKILL);
#endif
    });
    child.start();
    ::close(ends[1]);
    return ends[0];
}

} // namespace scoreline::inline base
