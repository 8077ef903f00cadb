#pragma once

// What the Jobs tab says about a queue and about one job.

#include "models/jobs/job_lens.h"
#include "ui/widgets/details_panel.h"
#include "ui/widgets/row_table.h"

namespace scoreline {

struct QueueAnswer {
    Tone tone = Tone::Calm;
    QString headline;
    QString detail;
};

/// `status` must have a now.
QueueAnswer answerFor(const QueueStatus& status, ScoreCodec codec);

/// "● overdue", "▲ lease ran out"
TableCell stateCell(const Job& job, std::optional<double> now);
/// "2 of 5", or a dash before the first claim.
QString attemptText(const Job& job);
Details jobDetails(const Job& job, ScoreCodec codec, std::optional<double> now);

} // namespace scoreline
