#pragma once

#include "models/limiters/rate_window.h"

// Redis stores neither a limit nor a window. This is what a key gives away about them, and about its limiter.

namespace scoreline::limiters {

/// The glob that the key's fellow subjects probably match: `shop:ratelimit:*` for `shop:ratelimit:ann`.
QByteArray suggestSubjectGlob(const QByteArray& key);

/// The glob for which the key's rule was remembered, or else the suggestion.
QByteArray subjectGlobOf(const PatternBook& patterns, const KeyFacts& facts);

/// What tells a key from the others under the glob: `ann`.
QByteArray subjectName(const QByteArray& key, const QByteArray& glob);

/// Limiters set the TTL to one window with each request, so the window is the TTL plus the newest request's
/// age. Nothing if the key has no TTL that can be read.
Task<std::optional<Duration>> suggestWindow(Session& session, KeyFacts facts);

/// What follows from how the key's limiter keeps it, as sentences. Empty if there is nothing to add.
QStringList limiterNotes(const RuledKey& target, qint64 used);

/// True for a library that is known to record denied requests.
bool recordsDenials(const KeyFacts& facts);
/// True for a library that is known to keep no more requests than its limit.
bool trimsToLimit(const KeyFacts& facts);

/// Empty unless the window holds requests in another unit than the key's.
QString otherUnitsNote(const WindowStatus& status, ScoreCodec codec);

} // namespace scoreline::limiters
