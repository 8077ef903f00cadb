#include "models/server/redis/ssh_relay.h"

#include "models/base/platform/platform_streams.h"
#include "models/base/values/bytes.h"

namespace scoreline::inline server {
namespace {

constexpr qsizetype keptOutputBytes = 4096;

} // namespace

SshRelay::SshRelay(const Endpoint& endpoint, QObject* parent)
    : QObject(parent), m_destination(displayText(endpoint.sshDestination.toUtf8())),
      m_target(NodeAddress{endpoint.host, endpoint.port}.text())
{
    m_process.setProgram(qEnvironmentVariable("SCORELINE_SSH", QStringLiteral("ssh")));
    m_process.setArguments({"-o", "BatchMode=yes", "-W", m_target, "--", endpoint.sshDestination});
    // The user's config may make ssh forward environment variables.
    QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
    for (const char* secret :
         {"REDISCLI_AUTH", "VALKEYCLI_AUTH", "SCORELINE_SENTINEL_AUTH", "SCORELINE_KEY_PASSPHRASE"}) {
        environment.remove(secret);
    }
    m_process.setProcessEnvironment(environment);
    connect(&m_process, &QProcess::readyReadStandardError, this, [this] {
        m_errorOutput = (m_errorOutput + m_process.readAllStandardError()).right(keptOutputBytes);
    });
    connect(&m_process, &QProcess::finished, this, &SshRelay::ended);
    connect(&m_process, &QProcess::errorOccurred, this, [this](QProcess::ProcessError error) {
        if (error == QProcess::FailedToStart) {
            emit ended();
        }
    });
}

SshRelay::~SshRelay()
{
    m_process.disconnect(this);
    m_process.kill();
    m_process.waitForFinished();
}

Result<qintptr> SshRelay::start()
{
    return startOnSocket(m_process);
}

std::optional<Error> SshRelay::problem() const
{
    if (m_process.error() == QProcess::FailedToStart) {
        return Error(ErrorKind::BadInput, tr("The program ssh could not be started."),
                     tr("Install the OpenSSH client: the package openssh-client."));
    }
    const bool hasEndedWell = m_process.exitStatus() == QProcess::NormalExit && m_process.exitCode() == 0;
    if (isRunning() || hasEndedWell) {
        return std::nullopt;
    }
    // These are not retried automatically, as a server may ban a client that keeps failing.
    if (m_errorOutput.contains("Host key verification failed")) {
        return Error(ErrorKind::LoginRefused,
                     m_errorOutput.contains("HAS CHANGED")
                         ? tr("The SSH host key of %1 has changed.").arg(m_destination)
                         : tr("The SSH host key of %1 is not known.").arg(m_destination),
                     tr("Run \"ssh %1\" in a terminal, and check the key there.").arg(m_destination));
    }
    if (m_errorOutput.contains("Permission denied (")) {
        return Error(
            ErrorKind::LoginRefused, tr("%1 refused the SSH login.").arg(m_destination),
            tr("Add your key to the SSH agent. \"ssh %1\" must work without a prompt.").arg(m_destination));
    }
    const qsizetype refusal = m_errorOutput.indexOf("open failed: ");
    if (refusal >= 0) {
        const QByteArray reason = m_errorOutput.mid(refusal).split('\n').first().trimmed();
        return Error(ErrorKind::Unreachable,
                     tr("%1 could not reach %2 (%3).").arg(m_destination, m_target, previewText(reason, 120)),
                     tr("Give the host and the port as that machine sees them, and check that it allows "
                        "forwarding."));
    }
    const QByteArray lastLine = m_errorOutput.trimmed().split('\n').last().trimmed();
    return Error(ErrorKind::Unreachable,
                 lastLine.isEmpty()
                     ? tr("SSH to %1 ended.").arg(m_destination)
                     : tr("SSH to %1 failed: %2").arg(m_destination, previewText(lastLine, 200)),
                 tr("Check that \"ssh %1\" works in a terminal.").arg(m_destination));
}

} // namespace scoreline::inline server
