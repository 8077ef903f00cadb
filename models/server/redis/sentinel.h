#pragma once

#include "models/server/redis/link.h"

#include <QPointer>
#include <QTimer>

namespace scoreline::inline server {

/// Asks a Sentinel where the primary is, and listens for failovers. It discovers the other Sentinels, and
/// falls back to them when the configured one is down.
class Sentinel : public QObject {
    Q_OBJECT

public:
    /// The login must have Sentinel settings.
    Sentinel(const Login& login, CommandLog& log);

    Task<NodeAddress> findPrimary();

signals:
    /// A failover was announced, or could have been missed.
    void primaryMayHaveChanged();

private:
    Task<NodeAddress> ask(qsizetype position);
    Link* linkTo(qsizetype position);
    void listen();
    void learnPeers(const Reply& reply);
    [[nodiscard]] Error withSentinelContext(const Error& error, qsizetype position) const;

    const Login& m_login;
    CommandLog& m_log;
    /// The configured one comes first.
    QList<NodeAddress> m_known;
    qsizetype m_current = 0;
    bool m_hasFoundPrimary = false;
    QPointer<Link> m_asking;
    QPointer<Link> m_listening;
    QTimer m_relisten;
};

} // namespace scoreline::inline server
