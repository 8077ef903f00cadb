#pragma once

#include "models/queues/search/error_groups.h"
#include "models/queues/search/job_search.h"
#include "ui/views/job_list/job_text.h"

namespace scoreline::views {

struct FailureSummary {
    /// The largest first.
    QList<const queues::ErrorGroup*> groups;
    queues::SearchCoverage coverage;
    ScoreCodec codec;
    std::optional<double> now;
    /// False if the library keeps no failed jobs in Redis.
    bool keepsFailures = true;
};

/// "2,000 jobs failed, with 3 different errors. The most common began at 13:21 and is still happening."
QueueSummary summarizeFailures(const FailureSummary& failures);

/// `remedy` is for a well-known error, and may be empty.
Details groupDetails(const QString& title, const queues::ErrorGroup& group, const FailureSummary& failures,
                     const QString& remedy);

} // namespace scoreline::views
