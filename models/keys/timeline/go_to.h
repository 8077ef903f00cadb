#pragma once

#include "models/keys/facts/key_facts.h"
#include "models/keys/timeline/member_page.h"

namespace scoreline::inline keys {

/// The member that `place` refers to: the one with that name, the one at rank `#N`, or the first at or after
/// that time or score. Where all scores are equal, it is the first name at or after `place`.
/// A few cheap reads, at any size.
Task<MemberRow> findGoToTarget(Session& session, KeyFacts facts, QString place);

/// `A to B` or `from A to B`. Each end is a time, a score or `Monday 09:00`, the latest such day, and the
/// second may be a bare `10:00`, both in the display zone. nullopt if the text is not of this form.
std::optional<ScoreRange> parseRange(const QString& text, const Clock& clock, ScoreCodec codec);

/// How many members have a higher score than this.
Task<qint64> countAfter(Session& session, QByteArray key, double score);

} // namespace scoreline::inline keys
