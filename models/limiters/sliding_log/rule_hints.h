#pragma once

#include "models/limiters/sliding_log/limiter.h"

// Redis stores neither the limit nor the window. These functions infer what they can from the key.

namespace scoreline::limiters {

/// True for a part of a key's name such as `rate-limit` or `hits`.
bool namesLimiterPurpose(const QByteArray& part);

/// The glob that probably matches the same limiter's other keys: `shop:ratelimit:*` for `shop:ratelimit:ann`.
QByteArray suggestSubjectGlob(const QByteArray& key);

/// The glob under which the key's rule was saved, or else the suggested one.
QByteArray subjectGlobOf(const PatternStore& patterns, const KeyFacts& facts);

/// The part that distinguishes a key from the others that match the glob: `ann`.
QByteArray subjectName(const QByteArray& key, const QByteArray& glob);

/// Limiters set the TTL to one window on each request, so the window is the TTL plus the newest request's
/// age. nullopt if the key has no readable TTL.
Task<std::optional<Duration>> suggestWindow(Session& session, KeyFacts facts);

/// Notes on how the key's limiter affects the counts, as sentences. May be empty.
QStringList limiterNotes(const LimiterKey& target, qint64 used);

/// True for a library that is known to record denied requests.
bool recordsDenials(const KeyFacts& facts);
/// True for a library that is known to keep no more requests than its limit.
bool trimsToLimit(const KeyFacts& facts);

/// Empty unless the window holds requests in a different unit from the key's.
QString otherUnitsNote(const LimiterStatus& status, ScoreCodec codec);

} // namespace scoreline::limiters
