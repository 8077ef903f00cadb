#pragma once

#include "models/base/async/batch_work.h"
#include "models/queues/jobs/job_operations.h"

namespace scoreline::queues {

inline constexpr qint64 maxJobsInSeries = 1'000'000;

/// Many jobs from one model. `{n}` in its id, payload and idempotency key stands for a job's number, from 1.
/// An id without it gets `:{n}` at its end.
struct JobSeries {
    [[nodiscard]] NewJob numbered(qint64 number) const;

    NewJob model;
    qint64 count = 1;
    /// The due times lie evenly over this long, from the model's.
    std::optional<Span> spread;
};

struct SeriesPlan {
    /// "Adds 1,000 jobs, a:1 to a:1000, due from … to …."
    [[nodiscard]] QString text(ScoreCodec codec) const;

    JobSeries series;
    ScoreRange due;
};

/// Checks the series and fixes its due times. It sends nothing.
Result<SeriesPlan> planSeries(const JobSeries& series, const Clock& clock, ScoreCodec codec, Force force);

struct SeriesReport {
    [[nodiscard]] QString text() const;

    qint64 added = 0;
    /// Their id or idempotency key was known.
    qint64 known = 0;
    Ending ending;
};

Task<SeriesReport> enqueueSeries(Session& session, KeyFacts queue, SeriesPlan plan, Force force,
                                 Steering steering = {});

} // namespace scoreline::queues
