#pragma once

#include "models/keys/facts/key_facts.h"
#include "models/keys/facts/record_reader.h"
#include "models/keys/timeline/member_page.h"
#include "ui/kit/widgets/details_panel.h"

namespace scoreline::views {

/// What has been read about one member.
struct MemberReading {
    /// nullopt if the member has left the set.
    std::optional<MemberRow> row;
    /// nullopt if the member maps to no record.
    std::optional<Record> record;
    /// When Redis will delete the record's key, by this machine's clock; nullopt if it has no TTL.
    Result<std::optional<Instant>> recordExpiry;
};

enum class ContentForm { Readable, Hex };

/// The inspector for one member.
Details memberDetails(const KeyFacts& facts, const QByteArray& member, const MemberReading& reading,
                      std::optional<double> now, ContentForm form);

/// The inspector for several members.
Details selectionDetails(const QList<QByteArray>& members);

} // namespace scoreline::views
