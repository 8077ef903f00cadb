#pragma once

#include "models/keys/patterns/pattern.h"
#include "models/server/redis/reply.h"

namespace scoreline::inline keys {

/// A library's pattern made concrete for one key: `$1` and `$2` become what the glob's stars stand for.
/// Nothing if the key's name does not fit.
std::optional<Pattern> fittedTo(const Pattern& rule, const QByteArray& key);

/// Why the key is the library's, as a sentence; or nothing if the evidence falls short. `sample` is a few of
/// the key's members, and `foundKey` is one of the rule's `ifKeys` that exists.
std::optional<QString> evidenceFor(const Pattern& rule, const QList<Member>& sample,
                                   const std::optional<QByteArray>& foundKey);

/// The role that the words in a key's name suggest.
std::optional<Role> guessRole(const QByteArray& key);
/// True if the name leaves no doubt that the key is for this role: `shop:expiry`, but not `invoices:due`.
bool nameStatesRole(const QByteArray& key, Role role);

/// True for a name such as `fleet:positions`.
bool namesPlaces(const QByteArray& key);

/// True for a name such as `leaderboard` or `tasks:priority`, whose scores only happen to look like times.
bool namesARanking(const QByteArray& key);

} // namespace scoreline::inline keys
