#pragma once

#include "models/keys/facts/safety.h"

namespace scoreline::indexes {

/// The preview reads at most this many members of each key, from the top.
inline constexpr qint64 maxPreviewedMembers = 10'000;
/// Above this total of source members, the command blocks the server long enough to need confirmation.
inline constexpr qint64 maxMembersWithoutForce = 100'000;
inline constexpr qsizetype maxCombinedKeys = 16;
inline constexpr qint64 ranksPreviewed = 100;

enum class Combination { Union, Intersection, Difference };
enum class Aggregate { Sum, Min, Max };

/// In the order of the enums: union, intersect, diff; and sum, min, max.
QStringList combinationNames();
QStringList aggregateNames();
Result<Combination> parseCombination(const QString& name);
Result<Aggregate> parseAggregate(const QString& name);
/// Numbers separated by commas or spaces.
Result<QList<double>> parseWeights(const QString& text);

struct CombineRequest {
    Combination combination = Combination::Union;
    QByteArray destination;
    /// Rank changes are relative to the first source.
    QList<QByteArray> sources;
    /// One for each source, or none.
    QList<double> weights;
    Aggregate aggregate = Aggregate::Sum;
};

/// Ranks count from 0 at the highest score.
struct RankMove {
    QByteArray member;
    /// nullopt if it is not in the first source.
    std::optional<qint64> before;
    /// nullopt if it is not in the result, or if a partial preview cannot determine its rank.
    std::optional<qint64> after;
    std::optional<double> score;
};

struct CombinePlan {
    /// "In its top 100: 12 changed rank, 3 new, 3 dropped out."
    [[nodiscard]] QString summary() const;

    CombineRequest request;
    /// The result's size. nullopt if a source is too large to read in full.
    std::optional<qint64> members;
    /// The result's top members, followed by those that drop out of the top.
    QList<RankMove> moves;
    /// The backup key for the set now at the destination. nullopt if there is no such set.
    std::optional<QByteArray> keptAs;
    /// What the user should know, as sentences.
    QStringList remarks;
    /// If there are any, it runs only when forced.
    QStringList warnings;
};

/// Read-only, in bounded steps.
Task<CombinePlan> planCombine(Session& session, CombineRequest request);

/// Returns the result's size. An existing destination is renamed to the plan's backup key, never deleted.
Task<qint64> runCombine(Session& session, CombinePlan plan, Force force);

} // namespace scoreline::indexes
