#pragma once

#include "models/keys/session/session.h"

namespace scoreline::indexes {

/// Pages through the members at or below a cutoff, lowest first, for a caller that removes them as it goes.
/// It skips members passed to keep(), so that they cannot cause an endless loop.
class ExpiredPages {
public:
    /// Formatting scores costs server time. Without `withScores`, every member's score is 0.
    ExpiredPages(QByteArray key, double cutoff, bool withScores);

    /// At most `size` members, and fewer if their names are long. Empty at the end.
    Task<QList<Member>> next(Session& session, qint64 size);
    void keep(const Member& member);

private:
    QByteArray m_key;
    double m_cutoff;
    bool m_withScores;
    /// The highest kept member, if reading scores. Resuming from it works even if kept members are removed.
    std::optional<Member> m_lastKept;
    /// How many kept members share its score; or, if not reading scores, how many were kept in all.
    qint64 m_keptCount = 0;
};

} // namespace scoreline::indexes
