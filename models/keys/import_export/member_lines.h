#pragma once

#include "models/base/values/time.h"
#include "models/server/redis/reply.h"

namespace scoreline::inline keys {

QByteArray csvHeader();
/// No cell starts a formula. `member_hex` is filled where the text is not exact, or might not stay so.
QByteArray csvLine(const Member& member, std::optional<Instant> time);
QByteArray jsonLine(const Member& member, std::optional<Instant> time);

/// What the CSV's member column shows for these bytes.
QByteArray memberLabel(const QByteArray& name);

} // namespace scoreline::inline keys
