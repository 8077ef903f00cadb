#pragma once

#include "models/server/redis/endpoint.h"

#include <QTcpServer>

namespace scoreline {

/// Answers whatever it is sent with the same bytes, or never if there are none.
class FakeServer {
public:
    explicit FakeServer(const QByteArray& answer = {});

    [[nodiscard]] Login login() const { return {.endpoint = {.port = m_listener.serverPort()}}; }

private:
    QTcpServer m_listener;
};

/// Stands in front of a real server, and can cut the connection after the server has run a command.
/// It works only while this thread's event loop runs.
class LossyProxy {
public:
    explicit LossyProxy(Login target);

    /// Once, for a command that holds `word`, after letting `spared` of them through. Error replies pass,
    /// so that a script's first NOSCRIPT does not count.
    void loseReplyTo(const QByteArray& word, int spared = 0);
    /// The target's login, with the proxy's address.
    [[nodiscard]] Login login() const;

private:
    void relay(QTcpSocket* client);

    Login m_target;
    QByteArray m_word;
    int m_spared = 0;
    bool m_wordWasSent = false;
    QTcpServer m_listener;
};

} // namespace scoreline
