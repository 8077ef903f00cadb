#include "models/keys/timeline/member_search.h"

namespace scoreline::inline keys {
namespace {

constexpr int membersPerStep = 1000;

bool inSetOrder(const Member& a, const Member& b)
{
    return std::tie(a.score, a.name) < std::tie(b.score, b.name);
}

} // namespace

Task<Done> MemberSearch::run(Session& session, std::function<void()> onProgress)
{
    const qsizetype enough = std::max(firstMatches, 2 * m_matches.size());
    const QList<QByteArray> keys{m_key};
    MemberSizes& sizes = session.sizes;
    for (qint64 bytes = 0; !isExhausted() && m_matches.size() < enough && bytes < maxBytesPerRead;) {
        co_await sizes.measure(keys);
        const Reply reply = co_await sizes.read(m_walk.nextCommand(sizes.stepOf(m_key, membersPerStep)));
        bytes += reply.byteCount();
        co_await m_walk.advance(reply);
        if (reply.at(1).size() > 0) {
            add(membersOf(reply.at(1)));
            onProgress();
        }
    }
    co_return Done{};
}

Task<Done> MemberSearch::recheck(Session& session, qsizetype first, qsizetype count)
{
    const QList<Member> checked = m_matches.mid(first, count);
    const QList<Command> reads =
        mapped(checked, [&](const Member& member) { return Command("ZSCORE", m_key, member.name); });
    const QList<Reply> scores = co_await session.client.callAll(reads);
    for (qsizetype index = 0; index < checked.size(); ++index) {
        if (const std::optional<double> score = scores[index].score(); !score) {
            drop(checked[index].name);
        } else if (*score != checked[index].score) {
            add({{checked[index].name, *score}});
        }
    }
    co_return Done{};
}

void MemberSearch::add(QList<Member> found)
{
    // A scan may give a member more than once.
    std::sort(found.begin(), found.end(), inSetOrder);
    found.erase(std::unique(found.begin(), found.end()), found.end());
    for (const Member& member : std::as_const(found)) {
        drop(member.name);
        m_scores.insert(member.name, member.score);
    }
    m_matches += found;
    std::inplace_merge(m_matches.begin(), m_matches.end() - found.size(), m_matches.end(), inSetOrder);
}

void MemberSearch::drop(const QByteArray& name)
{
    if (m_scores.contains(name)) {
        const Member known{name, m_scores.take(name)};
        const auto [first, end] = std::equal_range(m_matches.cbegin(), m_matches.cend(), known, inSetOrder);
        m_matches.erase(first, end);
    }
}

} // namespace scoreline::inline keys
