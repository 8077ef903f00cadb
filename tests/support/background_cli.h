#pragma once

#include "models/server/redis/endpoint.h"
#include "tests/support/cli_runner.h"
#include "tests/support/test_paths.h"

#include <QProcess>

namespace scoreline {

/// Runs the real scoreline-cli in the background while the test continues.
class BackgroundCli {
public:
    /// `shellPrefix` runs in its shell first, such as a `ulimit`.
    BackgroundCli(const Login& login, const QString& line, const QString& shellPrefix = ":")
    {
        QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
        environment.insert("REDISCLI_AUTH", QString::fromUtf8(login.password));
        m_process.setProcessEnvironment(environment);
        m_process.start("/bin/sh",
                        QStringList{"-c", shellPrefix + "; exec \"$@\"", "sh", programPath("scoreline-cli"),
                                    "-h", login.endpoint.host, "-p", QString::number(login.endpoint.port),
                                    "--user", login.endpoint.user} +
                            QProcess::splitCommand(line));
        m_process.waitForStarted();
    }

    CliRun waitForEnd()
    {
        m_process.waitForFinished(-1);
        return {.status = m_process.exitStatus() == QProcess::NormalExit ? m_process.exitCode() : -1,
                .output = QString::fromUtf8(m_process.readAllStandardOutput()),
                .errors = QString::fromUtf8(m_process.readAllStandardError())};
    }

    void kill()
    {
        m_process.kill();
        m_process.waitForFinished();
    }

private:
    QProcess m_process;
};

} // namespace scoreline
