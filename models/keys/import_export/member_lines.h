#pragma once

#include "models/base/values/time.h"
#include "models/server/redis/reply.h"

namespace scoreline::inline keys {

/// Quotes the text if it needs that. Pass users' text through memberLabel() first.
QByteArray csvCell(QByteArray text);
QByteArray csvHeader();
/// Never starts a cell with a formula. Fills `member_hex` if the text is inexact or may be altered.
QByteArray csvLine(const Member& member, std::optional<Instant> time);
QByteArray jsonLine(const Member& member, std::optional<Instant> time);

/// What the CSV's member column shows for these bytes.
QByteArray memberLabel(const QByteArray& name);

} // namespace scoreline::inline keys
