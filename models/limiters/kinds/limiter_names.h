#pragma once

#include "models/keys/patterns/limiter_address.h"

// What the name of a limiter's key says, before its value is read.

namespace scoreline::limiters {

inline const QString flexibleLibrary = QStringLiteral("rate-limiter-flexible");
inline const QString expressLibrary = QStringLiteral("rate-limit-redis");
inline const QString fastifyLibrary = QStringLiteral("@fastify/rate-limit");
inline const QString upstashLibrary = QStringLiteral("@upstash/ratelimit");
inline const QString limitsLibrary = QStringLiteral("limits");
inline const QString rackAttackLibrary = QStringLiteral("Rack::Attack");
inline const QString redisRateLibrary = QStringLiteral("redis_rate");
inline const QString redisCellLibrary = QStringLiteral("redis-cell");
inline const QString redissonLibrary = QStringLiteral("redisson");

struct LimiterName {
    /// Its layout has a library only if no other program is likely to use such a name.
    LimiterAddress address;
    /// Only where the library's format has one before the subject.
    std::optional<qint64> windowNumber;
};

/// True for a limiter library's key, and for a name such as `ratelimit:ann`. Cheap enough for every key of a
/// scan.
bool mayBeLimiterKey(const QByteArray& key);

/// Any name gives a result. Unless a library has the name, `declaredGlob` says where the subject is, if it
/// has one `*` and no other wildcard.
LimiterName parseLimiterKey(const QByteArray& key, const QByteArray& declaredGlob = {});

/// For the names `{NAME}:permits` and `{NAME}:permits:CLIENT`.
std::optional<LimiterAddress> redissonAddressOf(const QByteArray& key);

/// True if the name starts with this part, or has it after a colon.
bool hasNamePart(const QByteArray& key, QByteArrayView part);

} // namespace scoreline::limiters
