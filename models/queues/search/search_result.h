#pragma once

#include "models/queues/common/time_counts.h"
#include "models/queues/search/found_jobs.h"
#include "models/queues/search/job_search.h"

namespace scoreline::queues {

/// A search with all its matches so far, for a table and a timeline.
class SearchResult {
public:
    SearchResult(Session& session, const QList<std::shared_ptr<JobSource>>& sources, const JobFilter& filter)
        : m_search(session, sources, filter, MatchDetail::Row)
    {
    }

    /// Goes on until it ends, is stopped, or has `wanted` matches.
    Task<Done> run(ProgressControl control, qint64 wanted = std::numeric_limits<qint64>::max());

    [[nodiscard]] const JobSearch& search() const { return m_search; }
    [[nodiscard]] const FoundJobs& jobs() const { return m_jobs; }
    [[nodiscard]] const TimeCounts& times() const { return m_times; }
    /// The number of matches in each lane, by the indexes of its queue and of the lane.
    [[nodiscard]] const QMap<std::pair<qsizetype, qsizetype>, qint64>& laneCounts() const
    {
        return m_laneCounts;
    }
    /// As marks that are named by job id, where few are in the range.
    [[nodiscard]] Density density(const DensityRequest& request) const;
    /// One of the jobs that have a mark.
    [[nodiscard]] std::optional<qint64> rowOfMark(const Member& mark) const;

private:
    Task<Done> take(QList<FoundJob> matches);

    JobSearch m_search;
    FoundJobs m_jobs;
    TimeCounts m_times;
    QMap<std::pair<qsizetype, qsizetype>, qint64> m_laneCounts;
    /// Of the first matches that have a time, each with its row.
    QList<std::pair<Member, qint64>> m_marks;
};

} // namespace scoreline::queues
