#pragma once

#include "models/keys/facts/key_facts.h"
#include "models/queues/libraries/library_source.h"

namespace scoreline::queues {

/// The queue of a library known only from its pattern, which names its sorted sets and its records.
class PatternSource : public LibrarySource {
public:
    /// Empty if none of the library's sets holds jobs.
    static QList<LibraryLane> lanesOf(const Session& session, const KeyFacts& facts);

    PatternSource(Session& session, const KeyFacts& facts, QList<LibraryLane> lanes);

    [[nodiscard]] QString libraryTitle() const override;

protected:
    Task<QueueHealth> checkHealth(BatchReplies results, HealthScope scope) override;
    Task<QList<JobSnapshot>> loadDetails(QList<JobSnapshot> snapshots, Depth depth) override;
    [[nodiscard]] QByteArray idIn(const QByteArray& member) const override;

private:
    [[nodiscard]] std::optional<RecordLocation> recordOf(const JobSnapshot& snapshot) const;
    Task<JobSnapshot> readPayload(JobSnapshot snapshot, QByteArray recordType);
    Task<QByteArray> readFields(QByteArray hash);

    QString m_library;
    std::optional<RecordMapping> m_records;
    QByteArray m_firstKey;
};

} // namespace scoreline::queues
