#pragma once

#include "models/limiters/sliding_log/limiter.h"

#include <QHash>

namespace scoreline::limiters {

enum class LimiterKind { Sliding, FixedWindow, SeparateCommands, CountBeforeAdd, SkewedClocks };

QList<LimiterKind> allLimiterKinds();
/// The name in JSON: sliding, fixed-window, separate-commands, multi, skewed-clocks.
QString limiterName(LimiterKind kind);
QString limiterTitle(LimiterKind kind);

/// True for a key created by a limiter comparison.
bool isScratchLimiterKey(const QByteArray& key);

/// The five limiters, each with its own short-lived keys named after `owner`. They never read a clock: each
/// request carries its time, in the unit of LimiterRule::length().
class ScratchLimiters {
public:
    ScratchLimiters(QByteArray owner, const LimiterRule& rule);

    /// Fails, without writing, unless the user is allowed to set a TTL on scratch keys and remove them.
    Task<Done> checkAllowed(Session& session);
    /// Returns whether the request was admitted. `caller` must not be used for anything else meanwhile.
    Task<bool> decide(LimiterKind kind, Session& caller, double at);
    Task<Done> removeKeys(Session& session);

private:
    struct Request {
        QByteArray key;
        QByteArray id;
        double start = 0;
        double now = 0;
    };

    QByteArray keyFor(const QByteArray& purpose);
    [[nodiscard]] Command scriptFor(LimiterKind kind, const Request& request) const;
    Task<bool> decideInSteps(Session& caller, Request request) const;
    Task<bool> decideInTransaction(Session& caller, Request request) const;

    QByteArray m_owner;
    QByteArray m_runName;
    qint64 m_limit;
    double m_length;
    double m_stretch = 1;
    qint64 m_requestCount = 0;
    QHash<QByteArray, QByteArray> m_keysByPurpose;
};

} // namespace scoreline::limiters
