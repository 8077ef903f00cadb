#pragma once

#include "models/keys/session/session.h"
#include "models/server/redis/cursor_walk.h"

#include <QHash>

namespace scoreline::inline keys {

/// Searches for members that match a glob, one bounded ZSCAN at a time.
class MemberSearch {
public:
    /// The first run pauses after about this many matches, and each later one when it has doubled them.
    /// A run ends sooner if its matches total maxBytesPerRead.
    static constexpr qsizetype firstMatches = 1000;

    MemberSearch(QByteArray key, QByteArray glob)
        : m_key(std::move(key)), m_walk(Command("ZSCAN", m_key), std::move(glob))
    {
    }

    /// Continues from the last run, until the next pause or the end of the set. To stop, drop the task.
    Task<Done> run(Session& session, std::function<void()> onProgress);

    /// Reads the scores of some matches again, and drops those that have left the set.
    Task<Done> recheck(Session& session, qsizetype first, qsizetype count);

    /// Sorted by score.
    [[nodiscard]] const QList<Member>& matches() const { return m_matches; }
    /// True if the whole set has been scanned.
    [[nodiscard]] bool isExhausted() const { return m_walk.isFinished(); }

private:
    void add(QList<Member> found);
    void drop(const QByteArray& name);

    QByteArray m_key;
    CursorWalk m_walk;
    QList<Member> m_matches;
    QHash<QByteArray, double> m_scores;
};

} // namespace scoreline::inline keys
