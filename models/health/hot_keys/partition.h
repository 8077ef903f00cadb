#pragma once

#include "models/keys/facts/key_facts.h"

namespace scoreline::health {

/// A set up to this size is read in full. From a larger one, this many members are sampled.
inline constexpr qint64 membersSampledForPartition = 2000;
inline constexpr qint64 maxParts = 1024;

struct PartitionRule {
    enum class By { Prefix, Time, Hash };

    By by = By::Hash;
    /// By prefix: how many leading colon-terminated segments of a member name its part.
    qint64 segments = 1;
    /// By time: the length of a bucket. `nullopt` picks a round length.
    std::optional<Span> bucket;
    /// By hash: a member goes to the part CRC-32(member) mod `parts`.
    qint64 parts = 8;
};

/// prefix, time or hash.
Result<PartitionRule::By> parsePartitionBy(const QString& name);
/// Fails if a number is out of range.
Result<Done> checkRule(const PartitionRule& rule);

struct Part {
    QByteArray key;
    int slot = 0;
    qint64 members = 0;
};

/// How a key's members would spread. Nothing is moved.
struct Partition {
    /// The largest part divided by the average part: 1 is even.
    [[nodiscard]] double unevenness() const;
    [[nodiscard]] qsizetype slotCount() const;
    /// How uneven it is, over how many slots, and whether it was counted or sampled, in sentences.
    [[nodiscard]] QString summary() const;

    /// By prefix: largest first. Otherwise in numeric or time order.
    QList<Part> parts;
    qint64 members = 0;
    /// The sample size that the counts were scaled up from. `nullopt` if they are exact.
    std::optional<qint64> sampled;
    /// By time: the length that was used.
    std::optional<Span> bucket;
};

Task<Partition> previewPartition(Session& session, KeyFacts facts, PartitionRule rule);

} // namespace scoreline::health
