#pragma once

#include "models/keys/key_facts.h"
#include "models/keys/record_lens.h"
#include "models/timeline/member_page.h"
#include "ui/widgets/details_panel.h"

namespace scoreline {

/// The inspector for one member. `row` is nothing if it has left the set, and `record` if it has no mapping.
Details memberDetails(const KeyFacts& facts, const QByteArray& member, const std::optional<MemberRow>& row,
                      const std::optional<Record>& record, std::optional<double> now);

} // namespace scoreline
