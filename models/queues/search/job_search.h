#pragma once

#include "models/base/async/batch_work.h"
#include "models/queues/search/job_matcher.h"
#include "models/queues/sources/job_source.h"

namespace scoreline::queues {

/// How far a search has come.
struct SearchCoverage {
    /// True only if every job was looked at in full.
    [[nodiscard]] bool isComplete() const { return hasEnded && gaps.isEmpty() && tooLargeToDecode == 0; }
    /// "3 matches. All 1,410 jobs were searched."
    [[nodiscard]] QString text() const;
    /// What was left out, as sentences.
    [[nodiscard]] QStringList gapTexts() const;

    qint64 matched = 0;
    qint64 searched = 0;
    /// As counted at the start. nullopt if that is not known.
    std::optional<qint64> total;
    qint64 tooLargeToDecode = 0;
    /// Why some jobs could not be searched, each with its queue and lane in its cause.
    QList<Error> gaps;
    bool hasEnded = false;
};

/// Walks every job of some queues. It only reads, uses no script, and keeps no match itself.
class JobSearch {
public:
    /// Gets each batch of matches. Its error ends the search.
    using Receiver = std::function<Task<Done>(QList<FoundJob> matches)>;

    JobSearch(Session& session, QList<std::shared_ptr<JobSource>> sources, JobFilter filter,
              MatchDetail detail);
    Q_DISABLE_COPY_MOVE(JobSearch)
    ~JobSearch();

    /// After a stop it can be run again, and goes on where it was. After an error it cannot. It fails if
    /// nothing at all may be searched.
    Task<Done> run(Receiver receive, ProgressControl control = {});

    [[nodiscard]] const SearchCoverage& coverage() const { return m_coverage; }
    [[nodiscard]] const JobFilter& filter() const { return m_filter; }
    [[nodiscard]] const QList<std::shared_ptr<JobSource>>& sources() const { return m_sources; }
    /// By FoundJob::queue. Empty until the search has started.
    [[nodiscard]] const QList<DescribedQueue>& queues() const { return m_queues; }
    /// False if the filter leaves out every lane.
    [[nodiscard]] bool hasKeys() const { return m_hasKeys; }
    /// The unit of the matches' times.
    [[nodiscard]] ScoreCodec codec() const;
    /// One of those times, for a filter.
    [[nodiscard]] Moment momentAt(double time) const;

private:
    struct KeySearch;

    Task<Done> prepare();
    Task<Done> countQueue(qsizetype queue);
    Task<Batch> searchBatch(const Receiver& receive);
    Result<Done> noteGap(const QString& place, const Error& error);

    Session& m_session;
    QList<std::shared_ptr<JobSource>> m_sources;
    JobFilter m_filter;
    MatchDetail m_detail;
    QList<DescribedQueue> m_queues;
    bool m_isPrepared = false;
    bool m_hasKeys = false;
    /// Each with the index of its queue.
    QList<std::pair<qsizetype, CountedKey>> m_unstarted;
    std::deque<std::unique_ptr<KeySearch>> m_started;
    SearchCoverage m_coverage;
};

/// The queue that the job belongs to. It differs from the searched one if that is a whole installation.
QueueAddress addressOf(const FoundJob& job, const DescribedQueue& searched);

} // namespace scoreline::queues
