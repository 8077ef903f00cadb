#pragma once

#include "models/limiters/kinds/limiter_reader.h"

// One way to describe and read a subject, whatever the kind of its limiter.

namespace scoreline::limiters {

/// Stands in for the facts of a key that has no scores.
KeyFacts factsOfSubject(const Session& session, const LimiterAddress& address, const QByteArray& key);
/// The same for a reading that has an address.
KeyFacts factsOfReading(const Session& session, const KeyReading& reading);

/// True if more than the shape of its value says that the key is a limiter's.
bool isNamedAsLimiter(const KeyFacts& facts);

/// An OpenKey::LimiterLookup. A counter that has neither a limiter's name nor a TTL is left alone.
Task<std::optional<KeyFacts>> lookUpLimiter(Session& session, QByteArray key, Result<KeyFacts> described);

/// Like describeKey(), for a key that the user says is a limiter's, of any type.
Task<KeyFacts> describeLimiterKey(Session& session, QByteArray key);

Algorithm algorithmOf(const KeyFacts& facts);
/// The part of the key's name that says whose it is: `ann`.
QByteArray subjectOf(const PatternStore& patterns, const KeyFacts& facts);

/// Only reads, with as much of the rule as `facts.pattern` has. A log lists at most `maxRequests`.
Task<Quota> readQuota(Session& session, KeyFacts facts, qint64 maxRequests = 0);

} // namespace scoreline::limiters
