#pragma once

#include "models/keys/session/session.h"

#include <QHash>

namespace scoreline::inline keys {

/// Looks for members that match a glob, one bounded ZSCAN at a time.
class MemberSearch {
public:
    /// A first run rests after about this many matches, and each later one when it has doubled them.
    /// Matches that come to mostBytesPerRead end a run sooner.
    static constexpr qsizetype firstMatches = 1000;

    MemberSearch(QByteArray key, QByteArray glob) : m_key(std::move(key)), m_glob(std::move(glob)) {}

    /// Goes on from where the last run ended, until it rests or the set is exhausted. To stop, drop the task.
    Task<Done> run(Session& session, std::function<void()> onProgress);

    /// Reads the scores of some matches again, and drops those that have left the set.
    Task<Done> recheck(Session& session, qsizetype first, qsizetype count);

    /// By score.
    [[nodiscard]] const QList<Member>& matches() const { return m_matches; }
    /// True if every member has been looked at.
    [[nodiscard]] bool isExhausted() const { return m_isExhausted; }

private:
    void add(QList<Member> found);
    void drop(const QByteArray& name);

    QByteArray m_key;
    QByteArray m_glob;
    QByteArray m_cursor = "0";
    QList<Member> m_matches;
    QHash<QByteArray, double> m_scores;
    bool m_isExhausted = false;
};

} // namespace scoreline::inline keys
