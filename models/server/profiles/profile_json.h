#pragma once

// Profiles as they are stored in profiles.json and in an export.

#include "models/server/profiles/profile.h"

#include <QJsonObject>

namespace scoreline::inline server {

inline constexpr int newestProfileFormat = 2;

/// `format` and `profiles`. The format is 1 unless a profile needs 2: a release that knows only format 1
/// would take a TLS or SSH profile for a plain one, and send its password in the clear.
QJsonObject profileFileJson(const QList<Profile>& profiles);

/// The id may be missing.
Result<Profile> profileFromJson(const QJsonObject& object, int format);

} // namespace scoreline::inline server
