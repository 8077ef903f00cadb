#pragma once

#include "models/keys/facts/key_facts.h"

namespace scoreline::health {

/// A set no larger is read whole. Of a larger one, this many members are sampled.
inline constexpr qint64 membersSampledForPartition = 2000;
inline constexpr qint64 mostParts = 1024;

struct PartitionRule {
    enum class By { Prefix, Time, Hash };

    By by = By::Hash;
    /// By prefix: how many of a member's leading segments, which end in a colon, name its part.
    qint64 segments = 1;
    /// By time: the length of a bucket. Nothing picks a round one.
    std::optional<Span> bucket;
    /// By hash: a member goes to the part CRC-32(member) mod `parts`.
    qint64 parts = 8;
};

/// prefix, time or hash.
Result<PartitionRule::By> parsePartitionBy(const QString& name);
/// Refuses a number that is out of range.
Result<Done> checkRule(const PartitionRule& rule);

struct Part {
    QByteArray key;
    int slot = 0;
    qint64 members = 0;
};

/// How a key's members would spread. Nothing is moved.
struct Partition {
    /// The largest part over the average part: 1 is even.
    [[nodiscard]] double unevenness() const;
    [[nodiscard]] qsizetype slotCount() const;
    /// How uneven it is, over how many slots, and whether it was counted or sampled, in sentences.
    [[nodiscard]] QString summary() const;

    /// By prefix the largest first, otherwise in the order of their names' numbers.
    QList<Part> parts;
    qint64 members = 0;
    /// How many members the counts were scaled up from. Nothing if they are exact.
    std::optional<qint64> sampled;
    /// By time: the length that was used.
    std::optional<Span> bucket;
};

Task<Partition> previewPartition(Session& session, KeyFacts facts, PartitionRule rule);

} // namespace scoreline::health
