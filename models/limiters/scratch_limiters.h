#pragma once

#include "models/limiters/rate_window.h"

#include <QHash>

namespace scoreline::limiters {

enum class LimiterKind { Sliding, FixedWindow, SeparateCommands, CountBeforeAdd, SkewedClocks };

QList<LimiterKind> allLimiterKinds();
/// The name in JSON: sliding, fixed-window, separate-commands, multi, skewed-clocks.
QString limiterName(LimiterKind kind);
QString limiterTitle(LimiterKind kind);

/// True for a key that a comparison made.
bool isScratchWindow(const QByteArray& key);

/// The five limiters, each on short-lived keys of its own beside `owner`. They never read a clock: each
/// request brings its time, in the unit of WindowRule::length().
class ScratchLimiters {
public:
    ScratchLimiters(QByteArray owner, const WindowRule& rule);

    /// Fails, having written nothing, unless scratch keys can be given a TTL and be removed.
    Task<Done> checkAllowed(Session& session);
    /// Gives whether the request was admitted. Nothing else may use `caller` meanwhile.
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
