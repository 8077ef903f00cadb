#include "models/timeline/member_search.h"

namespace scoreline {
namespace {
constexpr int membersPerStep = 1000;
} // namespace

void MemberSearch::note(const QByteArray& name, std::optional<double> score)
{
    const auto inSetOrder = [](const Member& a, const Member& b) {
        return std::tie(a.score, a.name) < std::tie(b.score, b.name);
    };
    m_matches.removeIf([&](const Member& known) { return known.name == name; });
    if (score) {
        const Member member{name, *score};
        m_matches.insert(std::upper_bound(m_matches.cbegin(), m_matches.cend(), member, inSetOrder), member);
    }
}

Task<Done> MemberSearch::recheck(Session& session, qsizetype first, qsizetype count)
{
    const QList<Member> checked = m_matches.mid(first, count);
    QList<Command> reads;
    for (const Member& member : checked) {
        reads.append(Command("ZSCORE", m_key, member.name));
    }
    const QList<Reply> scores = co_await session.client.callAll(reads);
    for (qsizetype index = 0; index < checked.size(); ++index) {
        note(checked[index].name, scores[index].score());
    }
    co_return Done{};
}

Task<Done> MemberSearch::run(Session& session, std::function<void()> onProgress)
{
    QByteArray cursor = "0";
    while (!m_isExhausted && m_matches.size() < mostMatches) {
        const Reply reply = co_await session.client.call(
            Command("ZSCAN", m_key, cursor, "MATCH", m_glob, "COUNT", membersPerStep));
        cursor = reply.at(0).bytes;
        const QList<Member> found = membersOf(reply.at(1));
        for (const Member& member : found) {
            note(member.name, member.score);
        }
        m_isExhausted = (cursor == "0" || cursor.isEmpty()) && m_matches.size() <= mostMatches;
        m_matches.resize(std::min(m_matches.size(), mostMatches));
        if (!found.isEmpty()) {
            onProgress();
        }
    }
    co_return Done{};
}

} // namespace scoreline
