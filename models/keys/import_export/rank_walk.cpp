#include "models/keys/import_export/rank_walk.h"

#include <algorithm>

namespace scoreline::inline keys {
namespace {

constexpr qint64 minPageRows = 2;
constexpr qint64 pageBytes = 2LL * 1024 * 1024;

} // namespace

RankWalk::RankWalk(ScoreRange range, qint64 skipped, RankWalkOptions options)
    : m_options(options), m_range(range), m_start(std::max<qint64>(skipped - 1, 0))
{
}

Command RankWalk::nextRead(const QByteArray& key) const
{
    Command read("ZRANGE", key, m_start, m_start + m_rows - 1, "WITHSCORES");
    return m_options.isReversed ? read.add("REV") : read;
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
    m_finished = page.size() < m_rows || isPastEnd(page.last());
    m_start += page.size() - (m_ranksShift ? std::max<qint64>(page.size() / 8, 1) : 1);
    m_stepBack = m_options.firstRows;
    const qint64 rowsThatFit = pageBytes * page.size() / std::max<qint64>(reply.byteCount(), 1);
    m_rows = std::clamp(std::min(m_rows * 4, rowsThatFit), minPageRows, m_options.maxRows);

    page.removeIf([&](const Member& member) { return isBehind(member) || isPastEnd(member); });
    if (!page.isEmpty()) {
        m_last = page.last();
    }
    return page;
}

bool RankWalk::isBehind(const Member& member) const
{
    if (!m_last) {
        return m_options.isReversed ? member.score > m_range.to : member.score < m_range.from;
    }
    const auto& [first, second] =
        m_options.isReversed ? std::tie(*m_last, member) : std::tie(member, *m_last);
    return first.score == second.score ? first.name <= second.name : first.score < second.score;
}

bool RankWalk::isPastEnd(const Member& member) const
{
    return m_options.isReversed ? member.score < m_range.from : member.score > m_range.to;
}

} // namespace scoreline::inline keys
