#include "models/indexes/retention/expired_pages.h"

namespace scoreline::indexes {
namespace {

/// In the order of a sorted set.
bool comesAfter(const Member& member, const std::optional<Member>& other)
{
    return !other || member.score > other->score ||
           (member.score == other->score && member.name > other->name);
}

} // namespace

ExpiredPages::ExpiredPages(QByteArray key, double cutoff, bool withScores)
    : m_key(std::move(key)), m_cutoff(cutoff), m_withScores(withScores)
{
}

Task<QList<Member>> ExpiredPages::next(Session& session, qint64 size)
{
    size = session.sizes.stepOf(m_key, size);
    qint64 first = m_keptCount;
    qint64 overlap = 0;
    if (m_lastKept) {
        const Command countBelow("ZCOUNT", m_key, "-inf", exclusiveBound(m_lastKept->score));
        const Reply below = co_await session.client.call(countBelow);
        first += below.integer;
        overlap = std::min(m_keptCount, size);
    }
    QList<Command> reads{Command("ZRANGE", m_key, first - overlap, first + size - 1)};
    if (m_withScores) {
        reads.first().add("WITHSCORES");
    } else {
        reads.append(Command("ZCOUNT", m_key, "-inf", m_cutoff));
    }
    const QList<Reply> replies = co_await session.client.callAll(reads);
    QList<Member> page;
    if (m_withScores) {
        page = membersOf(replies[0]);
        page.removeIf([this](const Member& member) {
            return member.score > m_cutoff || !comesAfter(member, m_lastKept);
        });
        page.resize(std::min<qint64>(page.size(), size));
    } else {
        page.reserve(replies[0].size());
        for (qsizetype at = 0; at < std::min<qint64>(replies[0].size(), replies[1].integer - first); ++at) {
            page.append({replies[0].at(at).bytes, 0});
        }
    }
    qint64 bytes = 0;
    for (qsizetype at = 0; at < page.size(); ++at) {
        bytes += page[at].name.size();
        if (bytes > maxBatchBytes && at > 0) {
            page.resize(at);
        }
    }
    co_return page;
}

void ExpiredPages::keep(const Member& member)
{
    if (!m_withScores || (m_lastKept && member.score == m_lastKept->score)) {
        ++m_keptCount;
    } else if (comesAfter(member, m_lastKept)) {
        m_keptCount = 1;
    }
    if (m_withScores && comesAfter(member, m_lastKept)) {
        m_lastKept = member;
    }
}

} // namespace scoreline::indexes
