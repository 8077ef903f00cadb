#pragma once

#include "models/server/redis/command.h"
#include "models/server/redis/reply.h"

namespace scoreline::inline keys {

/// Walks a range by rank. Each page must begin with a member that the walk has already passed. ZRANGE is
/// atomic, so this overlap proves that nothing was skipped, however the ranks have shifted. A member that is
/// rescored meanwhile can still be missed, or returned twice.
class RankWalk {
public:
    /// `below` is how many members lie below the range.
    RankWalk(ScoreRange range, qint64 below);

    [[nodiscard]] bool isFinished() const { return m_finished; }
    [[nodiscard]] Command nextRead(const QByteArray& key) const;

    /// The page's members that are new and in range.
    QList<Member> take(const Reply& reply);

private:
    static constexpr qint64 firstPageRows = 16;

    [[nodiscard]] bool isBehind(const Member& member) const;

    ScoreRange m_range;
    qint64 m_start;
    qint64 m_rows = firstPageRows;
    qint64 m_stepBack = firstPageRows;
    std::optional<Member> m_last;
    bool m_ranksShift = false;
    bool m_finished = false;
};

} // namespace scoreline::inline keys
