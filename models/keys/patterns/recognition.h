#pragma once

#include "models/keys/patterns/pattern.h"
#include "models/server/redis/reply.h"

namespace scoreline::inline keys {

/// Expands a library's pattern for one key: `$1` and `$2` become what the glob's stars matched. nullopt if
/// the key does not match.
std::optional<Pattern> expandPatternFor(const Pattern& rule, const QByteArray& key);

/// Why the key belongs to the library, as a sentence, or nullopt without enough evidence. `sample` is a few
/// of the key's members, and `foundKey` is one of the rule's `ifKeys` that exists.
std::optional<QString> evidenceFor(const Pattern& rule, const QList<Member>& sample,
                                   const std::optional<QByteArray>& foundKey);

/// The role that the words in a key's name suggest.
std::optional<Role> guessRole(const QByteArray& key);
/// True if the name clearly states this role: `shop:expiry`, but not `invoices:due`.
bool nameStatesRole(const QByteArray& key, Role role);

/// True for a name such as `fleet:positions`.
bool nameSuggestsGeoSet(const QByteArray& key);

/// True for a name such as `leaderboard` or `tasks:priority`, whose scores only happen to look like times.
bool nameSuggestsRanking(const QByteArray& key);

/// The name with a `*` for each part between colons that has a digit: `user:*:feed`.
QByteArray nameFamilyOf(const QByteArray& key);

} // namespace scoreline::inline keys
