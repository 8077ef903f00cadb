#pragma once

#include "models/keys/facts/key_facts.h"
#include "models/queues/sources/library_source.h"

namespace scoreline::queues {

/// The queue of a library known only from its pattern, which names its sorted sets and its records.
class PatternSource : public LibrarySource {
public:
    /// nullopt if the key is not a set of jobs.
    static std::optional<DescribedQueue> queueOf(const Session& session, const KeyFacts& facts);

    PatternSource(const std::shared_ptr<QueueReader>& reader, const DescribedQueue& queue,
                  const KeyFacts& facts);

    Task<DescribedQueue> describe() override;

protected:
    Task<QList<JobSnapshot>> loadDetails(QList<JobSnapshot> snapshots, Depth depth) override;

private:
    [[nodiscard]] std::optional<RecordLocation> recordOf(const JobSnapshot& snapshot) const;
    Task<JobSnapshot> readPayload(JobSnapshot snapshot, QByteArray recordType);
    Task<QByteArray> readFields(QByteArray hash);

    QString m_library;
    std::optional<RecordMapping> m_records;
};

} // namespace scoreline::queues
