#pragma once

#include "models/base/store/json_fields.h"
#include "models/server/profiles/profile.h"

namespace scoreline::inline server {

// Profiles as they are stored in profiles.json and in an export.

inline constexpr int newestProfileFormat = 2;

/// `format` and `profiles`.
QJsonObject profileFileJson(const QList<Profile>& profiles);

/// The id may be missing.
Profile readProfile(JsonFields& fields, int format);

} // namespace scoreline::inline server
