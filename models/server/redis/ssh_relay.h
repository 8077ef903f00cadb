#pragma once

#include "models/server/redis/endpoint.h"

#include <QProcess>

namespace scoreline::inline server {

/// Relays one stream through the system's OpenSSH client. The user's config, agent and known hosts apply, and
/// it never prompts. SCORELINE_SSH names another program to run instead.
class SshRelay : public QObject {
    Q_OBJECT

public:
    SshRelay(const Endpoint& endpoint, QObject* parent);
    Q_DISABLE_COPY_MOVE(SshRelay)
    ~SshRelay() override;

    /// The descriptor of a socket that leads to the endpoint's host and port.
    Result<qintptr> start();
    /// Why ssh failed. nullopt if it is running, or if the remote end just closed the stream.
    [[nodiscard]] std::optional<Error> problem() const;
    [[nodiscard]] bool isRunning() const { return m_process.state() != QProcess::NotRunning; }

signals:
    void ended();

private:
    QString m_destination;
    QString m_target;
    QProcess m_process;
    QByteArray m_errorOutput;
};

} // namespace scoreline::inline server
