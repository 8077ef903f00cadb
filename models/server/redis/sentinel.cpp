#include "models/server/redis/sentinel.h"

#include "models/base/values/bytes.h"
#include "models/server/redis/error_replies.h"

namespace scoreline::inline server {
namespace {

constexpr qsizetype maxSentinels = 16;

std::optional<NodeAddress> addressOf(const Reply& host, const Reply& port)
{
    const Endpoint endpoint{.host = QString::fromUtf8(host.bytes), .port = port.bytes.toInt()};
    return endpoint.validate() ? std::optional(NodeAddress{endpoint.host, endpoint.port}) : std::nullopt;
}

} // namespace

Sentinel::Sentinel(const Login& login, CommandLog& log)
    : m_login(login), m_log(log), m_known{{login.endpoint.host, login.endpoint.port}}
{
    m_relisten.setSingleShot(true);
    m_relisten.setInterval(std::chrono::seconds(1));
    m_relisten.callOnTimeout(this, &Sentinel::primaryMayHaveChanged);
}

Task<NodeAddress> Sentinel::findPrimary()
{
    const qsizetype first = m_current;
    const Result<NodeAddress> usual = co_await attempt(ask(first));
    if (usual || usual.error().kind != ErrorKind::Unreachable) {
        co_return usual;
    }
    for (qsizetype step = 1; step < m_known.size(); ++step) {
        const Result<NodeAddress> other = co_await attempt(ask((first + step) % m_known.size()));
        if (other) {
            co_return other;
        }
    }
    co_return usual;
}

Task<NodeAddress> Sentinel::ask(qsizetype position)
{
    const QByteArray name = m_login.endpoint.sentinel->primaryName.toUtf8();
    const QList<Command> questions{Command("SENTINEL", "GET-MASTER-ADDR-BY-NAME", name),
                                   Command("SENTINEL", "SENTINELS", name)};
    if (m_asking == nullptr || m_asking->isLost() || position != m_current) {
        if (Link* earlier = m_asking) {
            // Deferred, because closing resumes other tasks that wait on this link.
            QTimer::singleShot(0, earlier, [earlier] {
                earlier->close(Error(ErrorKind::Unreachable, tr("Switching to another Sentinel.")));
            });
        }
        m_current = position;
        m_asking = linkTo(position);
    }
    const Origin origin = co_await currentOrigin();
    const Result<QList<Reply>> replies = co_await m_asking->send(questions, origin);
    if (!replies) {
        co_return fail(withSentinelContext(replies.error(), position));
    }
    const Reply& answer = replies->first();
    const QString sentinel = m_known[position].text();
    if (answer.isError() && answer.bytes.contains("unknown command")) {
        co_return fail(ErrorKind::BadInput, tr("%1 is not a Sentinel.").arg(sentinel),
                       tr("Give a Sentinel's address, often with port 26379, or connect without one."));
    }
    if (answer.isError()) {
        const Endpoint asked{.host = m_known[position].host,
                             .port = m_known[position].port,
                             .user = m_login.endpoint.sentinel->user};
        co_return fail(
            withSentinelContext(explainErrorReply(answer.bytes, questions.first(), asked), position));
    }
    const std::optional<NodeAddress> primary = addressOf(answer.at(0), answer.at(1));
    if (!primary) {
        // A name that has worked before is not a typo, and may come back.
        co_return fail(m_hasFoundPrimary ? ErrorKind::Unreachable : ErrorKind::BadInput,
                       tr("The Sentinel %1 knows no primary named %2.").arg(sentinel, previewText(name)),
                       tr("Give the name from its \"sentinel monitor\" line."));
    }
    m_hasFoundPrimary = true;
    learnPeers(replies->last());
    listen();
    co_return *primary;
}

Link* Sentinel::linkTo(qsizetype position)
{
    Login login = loginForNode(m_login, m_known[position]);
    if (position == 0) {
        // The user gave this address, so the address map does not apply.
        login.endpoint.host = m_known.first().host;
        login.endpoint.port = m_known.first().port;
    }
    login.endpoint.user = m_login.endpoint.sentinel->user;
    login.endpoint.database = 0;
    login.password = m_login.sentinelPassword;
    return new Link(login, m_log, this);
}

void Sentinel::listen()
{
    if (m_listening != nullptr) {
        return;
    }
    m_listening = linkTo(m_current);
    connect(m_listening, &Link::messageReceived, this, &Sentinel::primaryMayHaveChanged);
    connect(m_listening, &Link::lost, this, [this] {
        m_listening = nullptr;
        m_relisten.start();
    });
    // The Sentinel that leads a failover names the new primary at the promotion, seconds before the switch.
    // Where subscribing is denied, the health check finds the change.
    m_listening->send({Command("SUBSCRIBE", "+switch-master"), Command("SUBSCRIBE", "+promoted-slave")},
                      Origin::Routine);
}

void Sentinel::learnPeers(const Reply& reply)
{
    for (const Reply& peer : reply.items) {
        const std::optional<NodeAddress> address = addressOf(peer.field("ip"), peer.field("port"));
        if (address && checkAnnounced(m_login.endpoint, *address) && !m_known.contains(*address) &&
            m_known.size() < maxSentinels) {
            m_known.append(*address);
        }
    }
}

Error Sentinel::withSentinelContext(const Error& error, qsizetype position) const
{
    const QString sentinel = m_known[position].text();
    if (error.detail == ErrorDetail::WrongCredentials) {
        return {error.kind, tr("The Sentinel refused the login. %1").arg(error.cause),
                tr("A Sentinel has its own users, separate from the primary's. Check the Sentinel's user and "
                   "password.")};
    }
    return error.withCause(tr("The Sentinel %1 could not be queried. %2").arg(sentinel, error.cause));
}

} // namespace scoreline::inline server
