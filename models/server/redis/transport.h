#pragma once

#include "models/server/redis/endpoint.h"

#include <QObject>

class QLocalSocket;
class QSslSocket;
class QTcpSocket;

namespace scoreline::inline server {

class SshRelay;

/// One stream of bytes to one server: TCP or a Unix socket, through SSH and under TLS if the login says so.
/// Its signals come from the event loop, so a receiver may delete it.
class Transport : public QObject {
    Q_OBJECT

public:
    Transport(Login login, QObject* parent);
    Q_DISABLE_COPY_MOVE(Transport)
    ~Transport() override;

    void open();
    void write(const QByteArray& bytes);
    QByteArray readAll();
    /// Limits the read buffer, so that further data waits at the server.
    void limitReadAhead(qint64 bytes);
    void abort();

    /// The remedy to suggest when the other end does not answer.
    [[nodiscard]] QString timeoutRemedy() const;

signals:
    void opened();
    void readable();
    /// Part of a large write has gone out, and more is waiting.
    void advanced();
    void failed(const scoreline::Error& reason);

private:
    void openSocketFile();
    Result<Done> openNetwork();
    Result<Done> prepareTls();
    void reachServer();
    void probeForPlainServer();
    void report(const Error& reason);
    void reportSocketError();
    [[nodiscard]] Error socketError() const;
    [[nodiscard]] QString expectedName() const;

    Login m_login;
    QIODevice* m_device = nullptr;
    /// Each is nullptr unless it is in use. With TLS, `m_tls` and `m_network` are the same socket.
    QLocalSocket* m_local = nullptr;
    QTcpSocket* m_network = nullptr;
    QSslSocket* m_tls = nullptr;
    SshRelay* m_ssh = nullptr;
    bool m_hasReceivedData = false;
    bool m_hasEnded = false;
};

} // namespace scoreline::inline server
