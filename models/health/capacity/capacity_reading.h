#pragma once

#include "models/keys/facts/key_facts.h"
#include "models/server/redis/info_fields.h"

namespace scoreline::health {

struct ServerMemory {
    /// A server that evicts hovers just under its limit.
    [[nodiscard]] bool isFull() const { return maximum > 0 && used >= maximum - (maximum / 100); }

    qint64 used = 0;
    /// 0 if the server has no limit.
    qint64 maximum = 0;
    QString policy;
};

std::optional<ServerMemory> memoryIn(const InfoFields& info);

/// The number of members scored within a time span.
struct MemberFlow {
    [[nodiscard]] double perSecond() const { return static_cast<double>(members) / secondsOf(length); }

    qint64 members = 0;
    Duration length{};
};

/// A key's capacity data at one moment. Values that could not be read are `nullopt`.
struct CapacityReading {
    /// For the recent past, if scores are insertion times.
    std::optional<MemberFlow> arrivals;
    /// For the next hour, if scores are deadlines.
    std::optional<MemberFlow> comingDue;
    /// Members past their deadline, if scores are deadlines.
    std::optional<qint64> overdue;
    /// What a member and its score add to a reply, without the protocol's framing, as in a sample.
    std::optional<double> replyBytesPerMember;
    /// How many members that average is based on.
    qint64 membersSampled = 0;
    std::optional<ServerMemory> memory;
    bool isInfoDenied = false;
};

/// One round trip of bounded reads. After a denial, set `asksInfo` to false to keep the ACL LOG clean.
Task<CapacityReading> readCapacity(Session& session, KeyFacts facts, bool asksInfo = true);
/// The same for many keys, without the server's memory.
Task<QList<CapacityReading>> readCapacities(Session& session, QList<KeyFacts> keys);

} // namespace scoreline::health
