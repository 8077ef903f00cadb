#pragma once

#include "models/keys/facts/key_facts.h"
#include "models/server/redis/info_fields.h"

namespace scoreline::health {

struct ServerMemory {
    /// A server that evicts hovers just under its limit.
    [[nodiscard]] bool isFull() const { return most > 0 && used >= most - (most / 100); }

    qint64 used = 0;
    /// 0 if the server has no limit.
    qint64 most = 0;
    QString policy;
};

std::optional<ServerMemory> memoryIn(const InfoFields& info);

/// The members whose scores lie in a stretch of time.
struct MemberFlow {
    [[nodiscard]] double perSecond() const { return static_cast<double>(members) / secondsOf(length); }

    qint64 members = 0;
    Duration length{};
};

/// What the server tells about a key's capacity at one moment. What could not be read is left out.
struct CapacityReading {
    /// The recent past, where a score is the time at which its member was added.
    std::optional<MemberFlow> arrivals;
    /// The next hour, where a score is a deadline.
    std::optional<MemberFlow> comingDue;
    /// Where a score is a deadline: the members that have passed theirs.
    std::optional<qint64> overdue;
    /// What a member and its score add to a reply, without the protocol's framing, as in a sample.
    std::optional<double> replyBytesPerMember;
    /// How many members that rests on.
    qint64 membersSampled = 0;
    std::optional<ServerMemory> memory;
    bool isInfoDenied = false;
};

/// One round trip of bounded reads. After a denial, `asksInfo` keeps it from filling the server's ACL log.
Task<CapacityReading> readCapacity(Session& session, KeyFacts facts, bool asksInfo = true);
/// The same for many keys, without the server's memory.
Task<QList<CapacityReading>> readCapacities(Session& session, QList<KeyFacts> keys);

} // namespace scoreline::health
