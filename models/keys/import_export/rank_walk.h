#pragma once

#include "models/server/redis/command.h"
#include "models/server/redis/reply.h"

namespace scoreline::inline keys {

struct RankWalkOptions {
    /// From the highest score down.
    bool isReversed = false;
    qint64 firstRows = 16;
    qint64 maxRows = 2'000;
};

/// Walks a range by rank. Each page must begin with a member that the walk has already passed. ZRANGE is
/// atomic, so this overlap proves that nothing was skipped, however the ranks have shifted. A member that is
/// rescored meanwhile can still be missed, or returned twice.
class RankWalk {
public:
    /// `skipped` is how many members come before the range, in the walk's direction.
    RankWalk(ScoreRange range, qint64 skipped, RankWalkOptions options = {});

    [[nodiscard]] bool isFinished() const { return m_finished; }
    [[nodiscard]] Command nextRead(const QByteArray& key) const;

    /// The page's members that are new and in range.
    QList<Member> take(const Reply& reply);

private:
    [[nodiscard]] bool isBehind(const Member& member) const;
    [[nodiscard]] bool isPastEnd(const Member& member) const;

    RankWalkOptions m_options;
    ScoreRange m_range;
    qint64 m_start;
    qint64 m_rows = m_options.firstRows;
    qint64 m_stepBack = m_options.firstRows;
    std::optional<Member> m_last;
    bool m_ranksShift = false;
    bool m_finished = false;
};

} // namespace scoreline::inline keys
