#pragma once

#include "models/base/error.h"

#include <QByteArray>

namespace scoreline::limiters {

inline constexpr qsizetype maxUserIdBytes = 512;

/// The id as it is searched for, without surrounding space.
Result<QByteArray> parseUserId(const QByteArray& typed);

/// A glob that matches every name that may be this user's, and many more.
QByteArray globForUser(const QByteArray& id);

/// True if the id is a word of the name, in any letter case, or an address in the name's IPv6 subnet.
bool mentionsUser(const QByteArray& key, const QByteArray& id);

/// True if the subject is this user and no one else: the id itself, the id and an endpoint, or its IPv6
/// subnet. The id may also include the end of `head`, which precedes the subject in the key: `user:7`.
bool isSubjectOfUser(const QByteArray& head, const QByteArray& subject, const QByteArray& id);

} // namespace scoreline::limiters
