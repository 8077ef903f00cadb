#pragma once

#include "models/server/programs/server_process.h"
#include "models/server/redis/client.h"

namespace scoreline::traces {

/// The private server that applies a recording's commands. It keeps nothing on disk.
class ReplayServer {
public:
    ReplayServer();

    Task<Done> start();

    /// Writes to the database that is shown.
    [[nodiscard]] Client& client() const { return *m_client; }
    /// Writes to another, which SWAPDB then makes the one that is shown.
    [[nodiscard]] Client& spareClient() const { return *m_spareClient; }
    /// For a user who can only read.
    [[nodiscard]] Login viewerLogin() const;
    [[nodiscard]] qint64 processId() const { return m_process.processId(); }

private:
    QByteArray m_writerPassword;
    QByteArray m_viewerPassword;
    ServerProcess m_process;
    std::unique_ptr<Client> m_client;
    std::unique_ptr<Client> m_spareClient;
};

} // namespace scoreline::traces
