#pragma once

#include "models/queues/common/error_pattern.h"
#include "models/queues/common/text_matcher.h"
#include "models/queues/search/record_walk.h"

namespace scoreline::queues {

/// What a search's caller needs of each match, besides where it is. Less is faster.
enum class MatchDetail {
    Place,
    /// Its error and its time.
    Error,
    /// Everything, with only the first line of its error, and an excerpt as its payload.
    Row,
    Whole,
};

struct MatchedBatch {
    QList<FoundJob> matches;
    qint64 searched = 0;
    qint64 tooLargeToDecode = 0;
};

/// Applies a filter to the jobs of one key. It may be used on any thread.
class JobMatcher {
public:
    JobMatcher(const DescribedQueue& queue, const SearchedKey& key, const JobFilter& filter,
               MatchDetail detail);

    [[nodiscard]] const std::shared_ptr<const FieldReader>& fields() const { return m_fields; }
    [[nodiscard]] bool readsErrors() const { return m_readsErrors; }

    [[nodiscard]] MatchedBatch match(JobRecords records) const;

private:
    [[nodiscard]] QList<QByteArray> fieldNames() const;
    void fill(FoundJob& job, const Reply& record, const Reply& extra) const;
    [[nodiscard]] bool meetsConditions(const FoundJob& job) const;
    [[nodiscard]] TextMatcher::Verdict findText(const FoundJob& job) const;

    DescribedQueue m_queue;
    SearchedKey m_key;
    MatchDetail m_detail;
    TextMatcher m_text;
    TextMatcher m_error;
    TextMatcher m_name;
    bool m_searchesErrors;
    std::optional<QByteArray> m_errorKey;
    bool m_readsErrors;
    /// The fields that may hold a job's time, if its score does not.
    QList<QByteArray> m_timeFields;
    std::shared_ptr<const FieldReader> m_fields;
};

} // namespace scoreline::queues
