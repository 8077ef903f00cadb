#pragma once

#include "models/keys/key_facts.h"
#include "models/timeline/member_page.h"

namespace scoreline {

/// The member that `place` leads to: the one with that name, the one at rank `#N`, or the first at or after
/// that time or score. Where all scores are equal, it is the first name at or after `place`.
/// A few cheap reads, at any size.
Task<MemberRow> findPlace(Session& session, KeyFacts facts, QString place);

/// How many members have a score up to and including this one.
Task<qint64> countUpTo(Session& session, QByteArray key, double score);

} // namespace scoreline
