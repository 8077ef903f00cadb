#pragma once

#include "models/limiters/kinds/quota.h"

namespace scoreline::limiters {

/// A search ends when it has found this many.
inline constexpr qsizetype maxUserKeys = 200;

/// One limiter's entry for a user.
struct UserLimit {
    [[nodiscard]] bool blocks() const { return quota && quota->isThrottled(); }
    /// In Unix milliseconds. nullopt if it is unknown.
    [[nodiscard]] std::optional<double> allowedAt() const;
    /// The end of its block, or without the rule, when it has forgotten the user. nullopt if it allows the
    /// next request, or if not even that is known.
    [[nodiscard]] std::optional<double> blockedAtMostUntil() const;

    KeyFacts facts;
    /// The glob of the limiter's keys.
    QByteArray limiter;
    QByteArray subject;
    /// False if the id is only somewhere in the key's name.
    bool isSameUser = true;
    /// Also false if the key may be no limiter's.
    bool isCertain = true;
    Result<Quota> quota;
};

/// Every limiter that holds one user.
struct UserLimits {
    /// The certain ones that deny the next request.
    [[nodiscard]] QList<UserLimit> blocking() const;
    /// The certain ones whose answer is unknown.
    [[nodiscard]] QList<UserLimit> undecided() const;
    /// All that can be read and are not known to allow the next request, certain or not.
    [[nodiscard]] QList<UserLimit> mayBlock() const;
    /// True if no limiter can be missing, and each one's answer is known.
    [[nodiscard]] bool isComplete() const { return gaps.isEmpty() && undecided().isEmpty(); }
    /// The one whose block ends last.
    [[nodiscard]] std::optional<UserLimit> longestBlock() const;
    /// "ann is blocked by 2 of 4 limiters."
    [[nodiscard]] QString headline() const;
    /// Until when, and what is not known.
    [[nodiscard]] QString detail() const;

    QByteArray id;
    /// The longest block first, and the uncertain ones last.
    QList<UserLimit> limits;
    /// Why some limiters may be missing, as sentences.
    QStringList gaps;
};

/// Reads the quota of each of its limits again, and sorts them.
Task<UserLimits> readUserLimits(Session& session, UserLimits user);

} // namespace scoreline::limiters
