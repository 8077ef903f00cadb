#include "tests/support/cutting_proxy.h"

#include "models/server/redis/wire_format.h"
#include "tests/support/test_server.h"

#include <QTcpSocket>

namespace scoreline {
namespace {

Command commandIn(const Reply& request)
{
    QList<QByteArray> words;
    for (const Reply& word : request.items) {
        words.append(word.bytes);
    }
    return Command(words);
}

struct Stream {
    ReplyReader requests;
    ReplyReader replies;
    qsizetype pendingReplies = 0;
    bool isCut = false;
};

} // namespace

CuttingProxy::CuttingProxy(Login target) : m_target(std::move(target))
{
    m_listener.listen(QHostAddress::LocalHost);
    QObject::connect(&m_listener, &QTcpServer::newConnection, &m_listener, [this] {
        QTcpSocket* client = m_listener.nextPendingConnection();
        QObject::connect(client, &QTcpSocket::disconnected, client, &QObject::deleteLater);
        m_hasCut && m_cut->staysDown ? client->disconnectFromHost() : relay(client);
    });
}

void CuttingProxy::expect(std::optional<Cut> cut)
{
    m_cut = cut;
    m_hasCut = false;
    m_steps.clear();
}

Login CuttingProxy::login() const
{
    Login login = m_target;
    login.endpoint.port = m_listener.serverPort();
    return login;
}

void CuttingProxy::relay(QTcpSocket* client)
{
    auto* server = new QTcpSocket(client);
    server->connectToHost(QHostAddress::LocalHost, static_cast<quint16>(m_target.endpoint.port));
    const auto stream = std::make_shared<Stream>();
    // Cut only after the server has run what it received, so that the client's next step sees the effect.
    const auto cutIfDue = [client, stream] {
        if (stream->isCut && stream->pendingReplies == 0) {
            client->disconnectFromHost();
        }
    };
    QObject::connect(client, &QTcpSocket::readyRead, server, [this, client, server, stream, cutIfDue] {
        for (const Reply& request : must(stream->requests.feed(client->readAll()))) {
            if (stream->isCut) {
                break;
            }
            stream->isCut = m_cut && m_cut->step == m_steps.size();
            m_hasCut = m_hasCut || stream->isCut;
            m_steps.append(commandIn(request));
            if (!stream->isCut || m_cut->isDelivered) {
                ++stream->pendingReplies;
                server->write(encodeCommand(m_steps.last().arguments()));
            }
        }
        cutIfDue();
    });
    QObject::connect(server, &QTcpSocket::readyRead, client, [client, server, stream, cutIfDue] {
        const QByteArray bytes = server->readAll();
        stream->pendingReplies -= must(stream->replies.feed(bytes)).size();
        if (!stream->isCut) {
            client->write(bytes);
        }
        cutIfDue();
    });
}

} // namespace scoreline
