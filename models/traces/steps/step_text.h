#pragma once

#include "models/traces/steps/trace.h"

namespace scoreline::traces {

/// As redis-cli would read it, with "…" where something is left out. Empty for an expiry.
QString commandText(const Step& step, bool withKey = true);
/// "added req:7; now 6", "read 4", "unknown"
QString effectText(const Trace& trace, const Step& step);
/// The same for one member: "removed it".
QString effectOnMember(const Trace& trace, const Step& step, const QByteArray& member);
/// For a step's box: "ZCARD → 4", "ZADD req:7".
QString shortText(const Step& step);
/// "EVALSHA 0a1b2c3d" or "MULTI". Empty for a command that ran alone.
QString groupText(const Step& step);
/// Like durationText(), but also below a millisecond: 85 µs.
QString shortLengthText(Duration length);
/// 14:01:07.114600, in the display zone.
QString preciseTimeText(Instant time);

} // namespace scoreline::traces
