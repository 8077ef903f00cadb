#pragma once

#include "models/keys/edits/edit_batches.h"
#include "models/keys/session/session.h"

namespace scoreline::inline keys {

/// Finds out whether the members that a bulk change wrote are still there at its end. The key may have been
/// evicted or deleted on the way, and the next batch then made it anew.
class WrittenMembers {
public:
    /// Counts those of some absent members that are not gone for a good reason.
    using CountLost = std::function<Task<qint64>(QList<QByteArray>)>;

    /// Without `countLost`, every absent member counts.
    WrittenMembers(Session& session, QByteArray key, CountLost countLost = {})
        : m_session(session), m_key(std::move(key)), m_countLost(std::move(countLost))
    {
    }

    /// Before the first write.
    Task<Done> begin();
    Task<Done> note(QList<MemberEdit> made);
    /// Gives how many are gone, and makes that the ending's problem. It looks at all of them only if the key
    /// is smaller than it should be, or lacks one of the first batch.
    Task<qint64> check(Ending& ending);

private:
    Task<std::optional<qint64>> readSize();
    Task<QList<QByteArray>> absentIn(qsizetype batch);
    Task<qint64> countGone();

    Session& m_session;
    QByteArray m_key;
    CountLost m_countLost;
    /// Nothing if this user may not ask.
    std::optional<qint64> m_expectedSize;
    EditBatches m_written;
    qint64 m_count = 0;
    std::optional<Error> m_storageProblem;
};

} // namespace scoreline::inline keys
