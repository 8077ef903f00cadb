#pragma once

#include "models/queues/common/error_pattern.h"
#include "models/queues/common/time_counts.h"
#include "models/queues/records/found_job.h"

namespace scoreline::queues {

inline constexpr qsizetype maxErrorGroups = 1000;

/// The failed jobs whose errors are of one kind.
struct ErrorGroup {
    /// The error with its masks, or a remark in its place.
    [[nodiscard]] QString title() const;

    ErrorPattern error;
    /// It holds the rarest errors, once there are too many groups.
    bool isRest = false;
    qint64 count = 0;
    /// Of the latest job.
    QByteArray exampleId;
    TimeCounts times;
};

class ErrorGroups {
public:
    /// A JobSearch::Receiver.
    Task<Done> take(QList<FoundJob> jobs);

    /// The largest first. They are valid until it takes more.
    [[nodiscard]] QList<const ErrorGroup*> sorted() const;
    /// Differs if a group has another size or another latest job.
    [[nodiscard]] QByteArray fingerprint() const;
    [[nodiscard]] qint64 jobCount() const { return m_jobCount; }

private:
    ErrorGroup& groupOf(const ErrorPattern& error);
    void mergeSmallerHalf();

    QList<ErrorGroup> m_groups;
    ErrorGroup m_rest{ErrorPattern(), true};
    QHash<QByteArray, qsizetype> m_indexes;
    qint64 m_jobCount = 0;
};

} // namespace scoreline::queues
