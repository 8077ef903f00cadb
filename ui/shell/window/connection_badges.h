#pragma once

#include "models/workspace/connection_manager.h"
#include "ui/kit/widgets/chip.h"

#include <QWidget>

namespace scoreline::shell {

/// Badges for TLS, SSH, topology and replica. Hidden for a plain connection to a single primary.
class ConnectionBadges : public QWidget {
    Q_OBJECT

public:
    ConnectionBadges();

    void describe(const workspace::ConnectionManager& connections);

signals:
    void clicked();

private:
    void showRoute(const Endpoint& endpoint);
    void showTopology(const Endpoint& endpoint, const ServerIdentity& server);

    Chip* m_tls;
    Chip* m_ssh;
    Chip* m_topology;
    Chip* m_replica;
};

} // namespace scoreline::shell
