#pragma once

#include <QProcess>
#include <QTemporaryDir>

namespace scoreline {

/// A real sshd on a free loopback port. While it exists, SCORELINE_SSH runs the real ssh with a test config
/// instead of the user's. The config has these hosts, which all point to this server:
///
///     bastion    lets the client in
///     unknown    is not among the known hosts
///     locked     is offered a key that it does not accept
class SshServer {
public:
    SshServer();
    Q_DISABLE_COPY_MOVE(SshServer)
    ~SshServer();

    /// The arguments and the environment of every ssh that was started.
    [[nodiscard]] QByteArray invocations() const;

private:
    void writeServerFiles(int port) const;
    void writeClientFiles(int port) const;

    QTemporaryDir m_folder;
    QProcess m_process;
};

} // namespace scoreline
