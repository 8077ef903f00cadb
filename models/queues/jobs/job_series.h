#pragma once

#include "models/base/async/batch_work.h"
#include "models/queues/jobs/job_operations.h"

namespace scoreline::queues {

inline constexpr qint64 maxJobsInSeries = 1'000'000;

/// Many jobs from one template. `{n}` in its id, payload and idempotency key is replaced by the job's number,
/// from 1. An id without `{n}` gets `:{n}` appended.
struct JobSeries {
    [[nodiscard]] NewJob numbered(qint64 number) const;

    NewJob model;
    qint64 count = 1;
    /// Due times are spread evenly over this span, starting at the template's.
    std::optional<Span> spread;
};

struct SeriesPlan {
    /// "Adds 1,000 jobs, a:1 to a:1000, due from … to …."
    [[nodiscard]] QString text(ScoreCodec codec) const;

    JobSeries series;
    ScoreRange due;
};

/// Validates the series and computes its due times, without contacting the server.
Result<SeriesPlan> planSeries(const JobSeries& series, const Clock& clock, ScoreCodec codec, Force force);

struct SeriesReport {
    [[nodiscard]] QString text() const;

    qint64 added = 0;
    /// Jobs whose id or idempotency key already existed.
    qint64 known = 0;
    BatchOutcome ending;
};

Task<SeriesReport> enqueueSeries(Session& session, KeyFacts queue, SeriesPlan plan, Force force,
                                 ProgressControl control = {});

} // namespace scoreline::queues
