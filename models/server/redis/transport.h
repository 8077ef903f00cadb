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
    /// Leaves what goes beyond this with the server until the rest has been read.
    void limitReadAhead(qint64 bytes);
    void abort();

    /// What to suspect when the other end says nothing.
    [[nodiscard]] QString remedyForSilence() const;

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
    void lookForPlainServer();
    void report(const Error& reason);
    void reportSocketError();
    [[nodiscard]] Error socketError() const;
    [[nodiscard]] QString expectedName() const;

    Login m_login;
    QIODevice* m_device = nullptr;
    /// Each is null unless it is in use. `m_tls` is then `m_network`.
    QLocalSocket* m_local = nullptr;
    QTcpSocket* m_network = nullptr;
    QSslSocket* m_tls = nullptr;
    SshRelay* m_ssh = nullptr;
    bool m_hasHeard = false;
    bool m_hasEnded = false;
};

} // namespace scoreline::inline server
