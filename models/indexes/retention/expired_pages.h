#pragma once

#include "models/keys/session/session.h"

namespace scoreline::indexes {

/// Reads the members at or before a cutoff, lowest first, for work that removes them as it goes. It reads
/// past those that the work keeps, so that they cannot make it loop.
class ExpiredPages {
public:
    /// Without scores, which cost the server time to print, every member's score reads 0.
    ExpiredPages(QByteArray key, double cutoff, bool withScores);

    /// At most `size` members, and fewer if their names are long. Empty at the end.
    Task<QList<Member>> next(Session& session, qint64 size);
    void keep(const Member& member);

private:
    QByteArray m_key;
    double m_cutoff;
    bool m_withScores;
    /// The highest member that was kept, with scores. Going on from there holds even if kept members go away.
    std::optional<Member> m_lastKept;
    /// The members kept with its score; or all that were kept, without scores.
    qint64 m_keptCount = 0;
};

} // namespace scoreline::indexes
