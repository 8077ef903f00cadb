#pragma once

#include "models/keys/edits/edit_batches.h"
#include "models/keys/session/session.h"

namespace scoreline::inline keys {

/// Finds out whether the members that a bulk change wrote are still there at its end. The key may have been
/// evicted or deleted meanwhile, and then recreated by the next batch.
class WrittenMembers {
public:
    /// Counts how many of these absent members are missing for no known reason.
    using CountLost = std::function<Task<qint64>(QList<QByteArray>)>;

    /// Without `countLost`, every absent member counts.
    WrittenMembers(Session& session, QByteArray key, CountLost countLost = {})
        : m_session(session), m_key(std::move(key)), m_countLost(std::move(countLost))
    {
    }

    /// Before the first write.
    Task<Done> begin();
    Task<Done> note(QList<MemberEdit> made);
    /// Returns how many are missing, and reports that in `ending`. It checks all of them only if the key is
    /// smaller than expected, or a member of the first batch is missing.
    Task<qint64> check(BatchOutcome& ending);

private:
    Task<std::optional<qint64>> readSize();
    Task<QList<QByteArray>> absentIn(qsizetype batch);
    Task<qint64> countGone();

    Session& m_session;
    QByteArray m_key;
    CountLost m_countLost;
    /// nullopt if ZCARD is denied.
    std::optional<qint64> m_expectedSize;
    EditBatches m_written;
    qint64 m_count = 0;
    std::optional<Error> m_storageProblem;
};

} // namespace scoreline::inline keys
