#include "models/timeline/member_search.h"

namespace scoreline {
namespace {
constexpr int membersPerStep = 1000;
} // namespace

Task<Done> MemberSearch::run(Session& session, std::function<void()> onProgress)
{
    const auto inSetOrder = [](const Member& a, const Member& b) {
        return std::tie(a.score, a.name) < std::tie(b.score, b.name);
    };
    QByteArray cursor = "0";
    while (!m_isExhausted && m_matches.size() < mostMatches) {
        const Reply reply = co_await session.client.call(
            Command("ZSCAN", m_key, cursor, "MATCH", m_glob, "COUNT", membersPerStep));
        cursor = reply.at(0).bytes;
        const QList<Member> found = membersOf(reply.at(1));
        for (const Member& member : found) {
            // ZSCAN may give a member twice.
            m_matches.removeIf([&](const Member& known) { return known.name == member.name; });
            m_matches.insert(std::upper_bound(m_matches.cbegin(), m_matches.cend(), member, inSetOrder),
                             member);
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
