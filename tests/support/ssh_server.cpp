#include "tests/support/ssh_server.h"

#include "tests/support/checks.h"
#include "tests/support/test_paths.h"
#include "tests/support/tls_files.h"

#include <QDir>
#include <QDirIterator>

#include <csignal>

#include <pwd.h>
#include <sys/prctl.h>
#include <unistd.h>

namespace scoreline {
namespace {

/// Run as root, sshd needs an account and a folder that exist only if its package is installed.
const passwd& account()
{
    return *(::geteuid() == 0 ? ::getpwnam("daemon")
                              : ::getpwuid(::geteuid())); // NOLINT(concurrency-mt-unsafe)
}

/// The installed one, or the one that scripts/setup has unpacked.
QString serverPart(const QString& path)
{
    return QFile::exists("/usr/sbin/sshd") ? path : sourcePath("build/peers/sshd" + path);
}

} // namespace

SshServer::SshServer()
{
    for (const char* key : {"host", "client", "other"}) {
        QProcess::execute("ssh-keygen", {"-q", "-t", "ed25519", "-N", "", "-f", m_folder.filePath(key)});
    }
    const int port = unusedPort();
    writeServerFiles(port);
    writeClientFiles(port);
    const uid_t user = account().pw_uid;
    const gid_t group = account().pw_gid;
    for (const QString& owned : {m_folder.path(), m_folder.filePath("host")}) {
        if (::chown(QFile::encodeName(owned).constData(), user, group) != 0) {
            qFatal("%s could not be handed to sshd's user.", qPrintable(owned));
        }
    }
    m_process.setChildProcessModifier([user, group] {
        if (::setgid(group) != 0 || ::setuid(user) != 0) {
            ::_exit(1);
        }
        ::prctl(PR_SET_PDEATHSIG, SIGKILL);
    });
    m_process.setProcessChannelMode(QProcess::MergedChannels);
    m_process.start(m_folder.filePath("sshd"), {"-D", "-e", "-f", m_folder.filePath("sshd_config")});
    QByteArray output;
    while (!output.contains("Server listening") && m_process.waitForReadyRead()) {
        output += m_process.readAll();
    }
    if (!output.contains("Server listening")) {
        qFatal("sshd did not start. Run scripts/setup test. %s", output.constData());
    }
    qputenv("SCORELINE_SSH", QFile::encodeName(m_folder.filePath("ssh")));
}

SshServer::~SshServer()
{
    qunsetenv("SCORELINE_SSH");
    m_process.kill();
    m_process.waitForFinished();
}

QByteArray SshServer::invocations() const
{
    return contentOf(m_folder.filePath("invocations"));
}

void SshServer::writeServerFiles(int port) const
{
    QStringList settings{QStringLiteral("ListenAddress 127.0.0.1:%1").arg(port),
                         "HostKey " + m_folder.filePath("host"),
                         "AuthorizedKeysFile " + m_folder.filePath("client.pub"),
                         "StrictModes no",
                         "PidFile none",
                         "PasswordAuthentication no",
                         "KbdInteractiveAuthentication no",
                         "PermitOpen 127.0.0.1:* localhost:*"};
    // Copied, because sshd's user may have no access to the build folder. From 9.8 on, sshd has several
    // binaries.
    QFile::copy(serverPart("/usr/sbin/sshd"), m_folder.filePath("sshd"));
    for (const auto& [part, setting] :
         {std::pair{"sshd-session", "SshdSessionPath "}, {"sshd-auth", "SshdAuthPath "}}) {
        if (QFile::copy(serverPart(QStringLiteral("/usr/lib/openssh/") + part), m_folder.filePath(part))) {
            settings.append(setting + m_folder.filePath(part));
        }
    }
    if (QFile::exists(m_folder.filePath("sshd-session"))) {
        settings.append("PerSourcePenalties no");
    }
    writeFile(m_folder.filePath("sshd_config"), settings.join(u'\n').toUtf8() + '\n');
}

void SshServer::writeClientFiles(int port) const
{
    writeFile(m_folder.filePath("known_hosts"), "this-server " + contentOf(m_folder.filePath("host.pub")));
    const QString config = QStringLiteral("Host unknown\n HostKeyAlias another-server\n"
                                          "Host locked\n IdentityFile %1/other\n"
                                          "Host bastion unknown\n IdentityFile %1/client\n"
                                          "Host *\n HostName 127.0.0.1\n Port %2\n User %3\n"
                                          " HostKeyAlias this-server\n UserKnownHostsFile %1/known_hosts\n"
                                          " IdentitiesOnly yes\n IdentityAgent none\n"
                                          " KexAlgorithms curve25519-sha256\n")
                               .arg(m_folder.path(), QString::number(port), account().pw_name);
    writeFile(m_folder.filePath("config"), config.toUtf8());
    const QString script = QStringLiteral("#!/bin/sh\n{ echo \"$@\"; env; } >>'%1/invocations'\n"
                                          "exec ssh -F '%1/config' \"$@\"\n");
    QFile::setPermissions(writeFile(m_folder.filePath("ssh"), script.arg(m_folder.path()).toUtf8()),
                          QFile::ReadOwner | QFile::ExeOwner);
}

} // namespace scoreline
