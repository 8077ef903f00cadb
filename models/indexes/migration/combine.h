#pragma once

#include "models/keys/facts/safety.h"

namespace scoreline::indexes {

/// The preview reads no more of each key than this many members from its top.
inline constexpr qint64 mostPreviewedMembers = 10'000;
/// With more members in all the sources together, the command blocks the server for long enough to ask.
inline constexpr qint64 mostMembersWithoutForce = 100'000;
inline constexpr qsizetype mostCombinedKeys = 16;
inline constexpr qint64 ranksPreviewed = 100;

enum class Combination { Union, Intersection, Difference };
enum class Aggregate { Sum, Min, Max };

/// In the order of the enums: union, intersect, diff; and sum, min, max.
QStringList combinationNames();
QStringList aggregateNames();
Result<Combination> parseCombination(const QString& name);
Result<Aggregate> parseAggregate(const QString& name);
/// Numbers with commas or spaces between.
Result<QList<double>> parseWeights(const QString& text);

struct CombineRequest {
    Combination combination = Combination::Union;
    QByteArray destination;
    /// Ranks are compared with the first.
    QList<QByteArray> sources;
    /// One for each source, or none.
    QList<double> weights;
    Aggregate aggregate = Aggregate::Sum;
};

/// Ranks count from 0 at the highest score.
struct RankMove {
    QByteArray member;
    /// Nothing if it is not in the first source.
    std::optional<qint64> before;
    /// Nothing if it is not in the result, or for a limited preview not known to be.
    std::optional<qint64> after;
    std::optional<double> score;
};

struct CombinePlan {
    /// "Of the top 100, 12 change rank and 3 are new."
    [[nodiscard]] QString summary() const;

    CombineRequest request;
    /// The result's size. Nothing if a source is too large to be read whole.
    std::optional<qint64> members;
    /// The result's top, and then those that leave the top.
    QList<RankMove> moves;
    /// Where the set at the destination goes. Nothing if there is none.
    std::optional<QByteArray> keptAs;
    /// What the user should know, as sentences.
    QStringList remarks;
    /// While there are any, it runs only if forced.
    QStringList doubts;
};

/// Only reads, in bounded steps.
Task<CombinePlan> planCombine(Session& session, CombineRequest request);

/// Gives the result's size. A set at the destination goes where the plan said, and is never deleted.
Task<qint64> runCombine(Session& session, CombinePlan plan, Force force);

} // namespace scoreline::indexes
