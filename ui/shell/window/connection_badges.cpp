#include "ui/shell/window/connection_badges.h"

#include "models/base/values/bytes.h"
#include "models/server/profiles/connection_test.h"
#include "ui/kit/widgets/controls.h"

namespace scoreline::shell {

using namespace workspace;

namespace {

constexpr qsizetype maxListedPrimaries = 12;

QString primariesText(const ServerIdentity& server)
{
    const QStringList nodes = mapped(server.primaries.mid(0, maxListedPrimaries), &NodeAddress::text);
    return nodes.join(", ") + (server.primaries.size() > maxListedPrimaries ? ", …" : "");
}

} // namespace

ConnectionBadges::ConnectionBadges()
    : m_tls(new Chip("tlsBadge")), m_ssh(new Chip("sshBadge")), m_topology(new Chip("topologyBadge")),
      m_replica(new Chip("replicaBadge"))
{
    setLayout(row({m_tls, m_ssh, m_topology, m_replica}));
    setSizePolicy(QSizePolicy::Maximum, QSizePolicy::Fixed);
    m_replica->setParts({{tr("Replica"), Colour::Warning, Font::Strong}});
    m_replica->setToolTip(tr("A replica may lag behind its primary and does not accept writes."));
    for (const Chip* chip : {m_tls, m_ssh, m_topology, m_replica}) {
        connect(chip, &QPushButton::clicked, this, &ConnectionBadges::clicked);
    }
}

void ConnectionBadges::describe(const ConnectionManager& connections)
{
    const Endpoint& endpoint = connections.profile().endpoint;
    const Session* session = connections.session();
    const ServerIdentity server = session != nullptr ? session->client.server() : ServerIdentity();
    showRoute(endpoint);
    showTopology(endpoint, server);
    m_replica->setVisible(session != nullptr && session->client.policy().isReplica);
    setHidden(m_tls->isHidden() && m_ssh->isHidden() && m_topology->isHidden() && m_replica->isHidden());
}

void ConnectionBadges::showRoute(const Endpoint& endpoint)
{
    m_tls->setVisible(endpoint.tls.has_value());
    if (endpoint.tls && endpoint.tls->verifies) {
        m_tls->setParts({{tr("TLS"), Colour::Good}});
        m_tls->setToolTip(tr("Encrypted, and the server's certificate is verified."));
    } else {
        m_tls->setParts({{tr("TLS not verified"), Colour::Warning, Font::Strong}}, Colour::Warning);
        m_tls->setToolTip(tr("Encrypted, but anyone on the network path could impersonate the server."));
    }
    const QString destination = previewText(endpoint.sshDestination.toUtf8(), 40);
    m_ssh->setVisible(!destination.isEmpty());
    m_ssh->setParts({{tr("SSH")}, {destination, Colour::Muted}});
}

void ConnectionBadges::showTopology(const Endpoint& endpoint, const ServerIdentity& server)
{
    m_topology->setVisible(server.isCluster || endpoint.sentinel);
    m_topology->setToolTip(server.primaries.isEmpty() ? QString() : plainToolTip(primariesText(server)));
    if (endpoint.sentinel) {
        const QString name = previewText(endpoint.sentinel->primaryName.toUtf8(), 40);
        m_topology->setParts(
            {{tr("Sentinel")},
             {server.primaries.isEmpty() ? name : tr("%1 is at %2").arg(name, primariesText(server)),
              Colour::Muted}});
    } else if (server.knowsAllPrimaries) {
        m_topology->setParts({{clusterText(server)}});
    } else {
        m_topology->setParts(
            {{tr("Cluster")}, {tr("· key list is incomplete without +cluster|slots"), Colour::Warning}});
    }
}

} // namespace scoreline::shell
