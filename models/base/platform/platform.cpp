#include "models/base/platform/platform.h"

#include <QFile>
#include <QFileInfo>
#include <QProcess>
#include <QSocketNotifier>

#include <array>
#include <cerrno>
#include <csignal>
#include <iostream>
#include <string>

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <termios.h>
#include <unistd.h>
#ifdef Q_OS_LINUX
#include <sys/prctl.h>
#endif

namespace scoreline::inline base {
namespace {

/// Few calls are safe in a signal handler, so it wakes the event loop through a pipe.
std::array<int, 2>& interruptPipe()
{
    static std::array<int, 2> ends = {-1, -1};
    return ends;
}

void noteInterrupt(int /*signal*/)
{
    [[maybe_unused]] const ssize_t written = ::write(interruptPipe()[1], "!", 1);
}

std::optional<QString> syncDescriptor(int descriptor)
{
#ifdef F_FULLFSYNC
    if (::fcntl(descriptor, F_FULLFSYNC) == 0) {
        return std::nullopt;
    }
#endif
    return ::fsync(descriptor) == 0 ? std::nullopt : std::optional(qt_error_string(errno));
}

} // namespace

void killWithParent([[maybe_unused]] QProcess& child)
{
#ifdef Q_OS_LINUX
    child.setChildProcessModifier([parent = ::getpid()] {
        ::prctl(PR_SET_PDEATHSIG, SIGKILL);
        if (::getppid() != parent) {
            ::_exit(1);
        }
    });
#endif
}

void onInterrupt(QObject* context, const std::function<void()>& handler)
{
    if (::pipe(interruptPipe().data()) != 0) {
        return;
    }
    for (const int end : interruptPipe()) {
        ::fcntl(end, F_SETFD, FD_CLOEXEC);
    }
    auto* notifier = new QSocketNotifier(interruptPipe()[0], QSocketNotifier::Read, context);
    QObject::connect(notifier, &QSocketNotifier::activated, context, [notifier, handler] {
        notifier->setEnabled(false);
        handler();
    });
    struct sigaction action = {};
    action.sa_handler = noteInterrupt;
    action.sa_flags = static_cast<int>(SA_RESETHAND | SA_RESTART);
    ::sigaction(SIGINT, &action, nullptr);
    ::sigaction(SIGTERM, &action, nullptr);
}

bool isTerminal(std::FILE* stream)
{
    return ::isatty(::fileno(stream)) == 1;
}

bool hasDisplay()
{
#ifdef Q_OS_LINUX
    return !(qEnvironmentVariableIsEmpty("DISPLAY") && qEnvironmentVariableIsEmpty("WAYLAND_DISPLAY") &&
             qEnvironmentVariableIsEmpty("QT_QPA_PLATFORM"));
#else
    return true;
#endif
}

QByteArray readSecretLine()
{
    termios before = {};
    const bool onTerminal = ::tcgetattr(STDIN_FILENO, &before) == 0;
    if (onTerminal) {
        termios quiet = before;
        quiet.c_lflag = (quiet.c_lflag & ~static_cast<tcflag_t>(ECHO)) | ECHONL;
        ::tcsetattr(STDIN_FILENO, TCSANOW, &quiet);
    }
    std::string line;
    std::getline(std::cin, line);
    if (onTerminal) {
        ::tcsetattr(STDIN_FILENO, TCSANOW, &before);
    }
    if (line.ends_with('\r')) {
        line.pop_back();
    }
    return QByteArray::fromStdString(line);
}

bool tryLockExclusive(const QFile& file)
{
    return ::flock(file.handle(), LOCK_EX | LOCK_NB) == 0;
}

std::optional<QString> syncToDisk(const QFile& file)
{
    return syncDescriptor(file.handle());
}

std::optional<QString> syncFolderOf(const QFile& file)
{
    const QByteArray folder = QFile::encodeName(QFileInfo(file).canonicalPath());
    const int descriptor = ::open(folder.constData(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (descriptor < 0) {
        return qt_error_string(errno);
    }
    std::optional<QString> problem = syncDescriptor(descriptor);
    ::close(descriptor);
    return problem;
}

bool isDeleted(const QFile& file)
{
    struct stat status = {};
    return ::fstat(file.handle(), &status) != 0 || status.st_nlink == 0;
}

void ignoreFileSizeSignal()
{
    std::signal(SIGXFSZ, SIG_IGN);
}

} // namespace scoreline::inline base
