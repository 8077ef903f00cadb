#pragma once

#include "models/session/session.h"

namespace scoreline {

/// Looks for members that match a glob, one bounded ZSCAN at a time.
class MemberSearch {
public:
    static constexpr qsizetype mostMatches = 1000;

    MemberSearch(QByteArray key, QByteArray glob) : m_key(std::move(key)), m_glob(std::move(glob)) {}

    /// Goes on until the set is exhausted or mostMatches are found. To stop, drop the task.
    Task<Done> run(Session& session, std::function<void()> onProgress);

    /// Reads the scores of some matches again, and drops those that have left the set.
    Task<Done> recheck(Session& session, qsizetype first, qsizetype count);

    /// By score.
    [[nodiscard]] const QList<Member>& matches() const { return m_matches; }
    /// True if every member has been looked at.
    [[nodiscard]] bool isExhausted() const { return m_isExhausted; }

private:
    void note(const QByteArray& name, std::optional<double> score);

    QByteArray m_key;
    QByteArray m_glob;
    QList<Member> m_matches;
    bool m_isExhausted = false;
};

} // namespace scoreline
