#include "models/server/redis/topology.h"

#include "models/server/redis/error_replies.h"
#include "models/server/redis/sentinel.h"

namespace scoreline::inline server {
namespace {

/// How many other nodes of a cluster are tried when the usual one is down.
constexpr qsizetype maxFallbacks = 3;

constexpr std::chrono::milliseconds firstRetryDelay{250};
constexpr std::chrono::milliseconds maxRetryDelay{4000};

} // namespace

QDeadlineTimer backOff(std::chrono::milliseconds& delay, const Error& failure)
{
    const QDeadlineTimer wait(std::exchange(delay, std::clamp(delay * 2, firstRetryDelay, maxRetryDelay)));
    return failure.kind == ErrorKind::Unreachable ? wait : QDeadlineTimer(QDeadlineTimer::Forever);
}

Topology::Topology(const Login& login, CommandLog& log)
    : m_login(login), m_log(log), m_given{login.endpoint.host, login.endpoint.port}, m_home(m_given)
{
    if (login.endpoint.sentinel) {
        m_sentinel = std::make_unique<Sentinel>(login, log);
        connect(m_sentinel.get(), &Sentinel::primaryMayHaveChanged, this, &Topology::refreshSoon);
    }
}

Topology::~Topology() = default;

Task<Done> Topology::discover()
{
    m_isDiscovered = false;
    m_refreshing.cancel();
    Task<NodeInfo> loginDone = m_sentinel ? connectThroughSentinel() : connectToAnyNode();
    const NodeInfo nodeInfo = co_await std::move(loginDone);
    if (nodeInfo.mode == NodeInfo::Mode::Sentinel) {
        co_return fail(ErrorKind::BadInput, tr("%1 is a Sentinel, which holds no keys.").arg(m_home.text()),
                       tr("Connect through it, with the name of its primary."));
    }
    if (nodeInfo.mode == NodeInfo::Mode::Cluster && !m_isQuiet && !linkTo(m_home).isSubscribed()) {
        co_await readSlots();
    }
    m_isDiscovered = true;
    describe(nodeInfo);
    co_return Done{};
}

Task<NodeInfo> Topology::connectToAnyNode()
{
    QList<NodeAddress> candidates{m_home};
    for (const NodeAddress& node : m_server.isCluster ? m_server.primaries : QList<NodeAddress>()) {
        if (node != m_home && candidates.size() <= maxFallbacks && checkAnnounced(m_login.endpoint, node)) {
            candidates.append(node);
        }
    }
    std::optional<Error> first;
    for (const NodeAddress& node : std::as_const(candidates)) {
        const Result<NodeInfo> nodeInfo = co_await linkTo(node).nodeInfo();
        if (nodeInfo || nodeInfo.error().kind != ErrorKind::Unreachable) {
            m_home = node;
            co_return nodeInfo;
        }
        first = first.value_or(nodeInfo.error());
    }
    co_return fail(*first);
}

Task<NodeInfo> Topology::connectThroughSentinel()
{
    const NodeAddress primary = co_await m_sentinel->findPrimary();
    co_await checkAnnounced(m_login.endpoint, primary);
    if (primary != m_home) {
        closeAll(Error(ErrorKind::Unreachable, tr("The primary has changed.")));
        m_home = primary;
    }
    const Result<NodeInfo> nodeInfo = co_await linkTo(primary).nodeInfo();
    if (!nodeInfo && nodeInfo.error().kind == ErrorKind::LoginRefused) {
        co_return fail(
            ErrorKind::LoginRefused,
            tr("The Sentinel answered, but the primary refused the login. %1").arg(nodeInfo.error().cause),
            nodeInfo.error().remedy);
    }
    if (nodeInfo && nodeInfo->isReplica) {
        const Error early(
            ErrorKind::Unreachable,
            tr("The Sentinel names %1 as the primary, but it is a replica.").arg(primary.text()),
            tr("A failover may be under way. Try again in a moment."));
        closeAll(early);
        co_return fail(early);
    }
    co_return nodeInfo;
}

Task<Done> Topology::readSlots()
{
    const QList<Command> question{Command("CLUSTER", "SLOTS")};
    const Origin origin = co_await currentOrigin();
    const Result<QList<Reply>> answer = co_await linkTo(m_home).send(question, origin);
    const Reply reply = (co_await answer).first();
    const bool isDenied =
        reply.isError() && explainErrorReply(reply.bytes, question.first(), m_login.endpoint).isDenied();
    if (!reply.isError()) {
        m_slots = SlotMap::fromReply(reply, m_home);
    } else if (isDenied && !m_isDiscovered) {
        // Slots learned from redirects before the connection was lost may point to a node that is gone.
        m_slots = {};
    }
    ServerIdentity server = m_server;
    server.knowsAllPrimaries = !isDenied;
    publish(server);
    co_return Done{};
}

Task<Done> Topology::refresh()
{
    if (m_sentinel) {
        // A working primary stays usable while no Sentinel answers. Other errors would not go away.
        const Result<NodeAddress> primary = co_await attempt(m_sentinel->findPrimary());
        if (!primary && primary.error().kind != ErrorKind::Unreachable) {
            closeAll(primary.error());
            co_return fail(primary.error());
        }
        if (primary && *primary != m_home) {
            const Error moved(
                ErrorKind::Unreachable,
                tr("The primary has changed from %1 to %2.").arg(m_home.text(), primary->text()));
            closeAll(moved);
            co_return fail(moved);
        }
    }
    if (!m_isDiscovered || m_isQuiet || linkTo(m_home).isSubscribed()) {
        co_return Done{};
    }
    const Origin origin = co_await currentOrigin();
    const QList<Command> question{linkTo(m_home).healthCheck()};
    const Result<QList<Reply>> answer = co_await linkTo(m_home).send(question, origin);
    const std::optional<NodeInfo> nodeInfo = NodeInfo::in((co_await answer).first());
    if (nodeInfo && m_server.isCluster && m_server.knowsAllPrimaries && !m_isQuiet) {
        co_await readSlots();
    }
    if (nodeInfo) {
        describe(*nodeInfo);
    }
    co_return Done{};
}

void Topology::refreshSoon()
{
    // A refresh that is already running may predate the event that triggered this one.
    m_refreshesAgain = m_refreshing.isBusy();
    if (!m_refreshesAgain && m_isDiscovered) {
        m_refreshing.start(
            refresh(),
            [this](const Result<Done>&) {
                if (m_refreshesAgain) {
                    refreshSoon();
                }
            },
            Origin::Routine);
    }
}

void Topology::follow(const Redirect& redirect)
{
    const bool isNewNode = !m_server.primaries.contains(redirect.node);
    m_slots.assign(redirect.slot, redirect.node);
    if (m_server.knowsAllPrimaries) {
        refreshSoon();
    } else if (isNewNode) {
        publish(m_server);
    }
}

void Topology::closeAll(const Error& reason)
{
    QList<QPointer<Link>> links;
    for (const auto& [node, link] : m_links) {
        links.append(link);
    }
    for (const QPointer<Link>& link : std::as_const(links)) {
        if (link != nullptr) {
            link->close(reason);
        }
    }
}

Completion<QList<Reply>> Topology::send(const NodeAddress& node, const QList<Command>& commands,
                                        Origin origin)
{
    Result<Done> allowed = m_links.contains(node) ? Done{} : checkAnnounced(m_login.endpoint, node);
    if (const auto outage = m_outages.find(node);
        outage != m_outages.end() && !outage->second.nextAttempt.hasExpired()) {
        allowed = fail(*outage->second.reason);
    }
    if (allowed) {
        return linkTo(node).send(commands, origin);
    }
    Completion<QList<Reply>> refused;
    refused.resolve(fail(allowed.error()));
    return refused;
}

Link* Topology::newLink(const NodeAddress& node, QObject* parent)
{
    const QString note = tr("%1 announces it as %2. If it has a different address from this machine, add a "
                            "mapping in the connection's settings.")
                             .arg(m_sentinel ? tr("The Sentinel") : tr("The cluster"), node.text());
    return node == m_given && !m_sentinel ? new Link(m_login, m_log, parent)
                                          : new Link(loginForNode(m_login, node), m_log, parent, note);
}

Link& Topology::linkTo(const NodeAddress& node)
{
    if (const auto found = m_links.find(node); found != m_links.end()) {
        return *found->second;
    }
    Link* link = newLink(node, this);
    m_links[node] = link;
    connect(link, &Link::messageReceived, this, &Topology::messageReceived);
    connect(link, &Link::loggedIn, this, [this, node] { m_outages.erase(node); });
    connect(link, &Link::lost, this,
            [this, node, link](const Error& reason) { noteLoss(node, *link, reason); });
    return *link;
}

void Topology::noteLoss(const NodeAddress& node, const Link& link, const Error& reason)
{
    m_links.erase(node);
    if (m_server.isCluster && node != m_home && !link.isSubscribed() && reason.kind != ErrorKind::Stopped) {
        Outage& outage = m_outages[node];
        outage.reason = reason;
        outage.nextAttempt = backOff(outage.delay, reason);
        // Anything that was set up on that connection has to be set up again.
        QMetaObject::invokeMethod(this, &Topology::changed, Qt::QueuedConnection);
        // A replica may have taken its place.
        QMetaObject::invokeMethod(this, &Topology::refreshSoon, Qt::QueuedConnection);
    } else if (std::exchange(m_isDiscovered, false)) {
        emit lost(reason);
    }
}

void Topology::describe(const NodeInfo& nodeInfo)
{
    ServerIdentity server = m_server;
    server.product = nodeInfo.product;
    server.version = nodeInfo.version;
    server.isCluster = nodeInfo.mode == NodeInfo::Mode::Cluster;
    // A cluster's replica redirects every command to a primary.
    server.isReplica = nodeInfo.isReplica && !server.isCluster;
    publish(server);
}

void Topology::publish(ServerIdentity server)
{
    server.primaries = m_slots.primaries();
    if (server.primaries.isEmpty() || (!server.knowsAllPrimaries && !server.primaries.contains(m_home))) {
        server.primaries.insert(std::lower_bound(server.primaries.begin(), server.primaries.end(), m_home),
                                m_home);
    }
    if (std::exchange(m_server, server) != server) {
        emit changed();
    }
}

} // namespace scoreline::inline server
