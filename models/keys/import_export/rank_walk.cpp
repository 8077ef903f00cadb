#include "models/keys/import_export/rank_walk.h"

#include <algorithm>

namespace scoreline::inline keys {
namespace {

constexpr qint64 minPageRows = 2;
constexpr qint64 maxPageRows = 2'000;
constexpr qint64 pageBytes = 2LL * 1024 * 1024;

} // namespace

RankWalk::RankWalk(ScoreRange range, qint64 below) : m_range(range), m_start(std::max<qint64>(below - 1, 0))
{
}

Command RankWalk::nextRead(const QByteArray& key) const
{
    return Command("ZRANGE", key, m_start, m_start + m_rows - 1, "WITHSCORES");
}

QList<Member> RankWalk::take(const Reply& reply)
{
    QList<Member> page = membersOf(reply);
    if (m_start > 0 && (page.isEmpty() || !isBehind(page.first()))) {
        m_start = std::max<qint64>(m_start - m_stepBack, 0);
        m_stepBack *= 2;
        m_ranksShift = true;
        return {};
    }
    m_finished = page.size() < m_rows || page.last().score > m_range.to;
    m_start += page.size() - (m_ranksShift ? std::max<qint64>(page.size() / 8, 1) : 1);
    m_stepBack = firstPageRows;
    const qint64 rowsThatFit = pageBytes * page.size() / std::max<qint64>(reply.byteCount(), 1);
    m_rows = std::clamp(std::min(m_rows * 4, rowsThatFit), minPageRows, maxPageRows);

    page.removeIf([&](const Member& member) { return isBehind(member) || member.score > m_range.to; });
    if (!page.isEmpty()) {
        m_last = page.last();
    }
    return page;
}

bool RankWalk::isBehind(const Member& member) const
{
    if (!m_last) {
        return member.score < m_range.from;
    }
    return member.score == m_last->score ? member.name <= m_last->name : member.score < m_last->score;
}

} // namespace scoreline::inline keys
