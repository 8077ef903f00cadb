#pragma once

#include "models/server/redis/link.h"

#include <QPointer>
#include <QTimer>

namespace scoreline::inline server {

/// Asks a Sentinel where the primary is, and listens for its failovers. It learns of the other Sentinels, and
/// turns to them when the given one is down.
class Sentinel : public QObject {
    Q_OBJECT

public:
    /// The login must have Sentinel settings.
    Sentinel(const Login& login, CommandLog& log);

    Task<NodeAddress> findPrimary();

signals:
    /// The primary may have changed: a failover was announced, or could have been missed.
    void worthAsking();

private:
    Task<NodeAddress> ask(qsizetype position);
    Link* linkTo(qsizetype position);
    void listen();
    void learnPeers(const Reply& reply);
    [[nodiscard]] Error blamed(const Error& error, qsizetype position) const;

    const Login& m_login;
    CommandLog& m_log;
    /// The given one first.
    QList<NodeAddress> m_known;
    qsizetype m_current = 0;
    bool m_hasFoundPrimary = false;
    QPointer<Link> m_asking;
    QPointer<Link> m_listening;
    QTimer m_relisten;
};

} // namespace scoreline::inline server
