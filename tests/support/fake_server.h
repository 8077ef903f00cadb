#pragma once

#include "models/server/redis/endpoint.h"

#include <QTcpServer>

namespace scoreline {

/// Replies to every request with the same bytes, or never replies if they are empty.
class FakeServer {
public:
    explicit FakeServer(const QByteArray& answer = {});

    [[nodiscard]] Login login() const { return {.endpoint = {.port = m_listener.serverPort()}}; }

private:
    QTcpServer m_listener;
};

/// A proxy for a real server that can cut the connection after the server has run a command.
/// It works only while this thread's event loop runs.
class LossyProxy {
public:
    explicit LossyProxy(Login target);

    /// Drops one reply to a command that contains `word`, after letting `skipCount` such replies through.
    /// Error replies pass, so that a script's first NOSCRIPT does not count.
    void loseReplyTo(const QByteArray& word, int skipCount = 0);
    /// The target's login, with the proxy's address.
    [[nodiscard]] Login login() const;

private:
    void relay(QTcpSocket* client);

    Login m_target;
    QByteArray m_word;
    int m_skipCount = 0;
    bool m_wordWasSent = false;
    QTcpServer m_listener;
};

} // namespace scoreline
