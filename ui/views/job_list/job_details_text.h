#pragma once

#include "models/base/values/score_codec.h"
#include "models/queues/common/job_details.h"
#include "ui/kit/widgets/details_panel.h"

// The inspector's text about one job.

namespace scoreline::views {

struct InspectedJob {
    queues::Job job;
    /// Empty until they have been read.
    queues::JobDetails details;
    ScoreCodec codec;
    std::optional<double> now;
};

using JobOpener = std::function<void(const QueueAddress& queue, const QByteArray& id)>;

/// The top: the job's id and the explanation of its state.
Details whyDetails(const queues::Job& job);
/// The rest: attempts, error, payload, flow, log, result, options and history.
void addJobDetails(Details& details, const InspectedJob& inspected, const JobOpener& open);

} // namespace scoreline::views
