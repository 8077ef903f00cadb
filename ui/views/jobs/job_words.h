#pragma once

#include "models/keys/facts/key_facts.h"
#include "models/queues/jobs/flow_meter.h"
#include "ui/kit/widgets/details_panel.h"
#include "ui/kit/widgets/row_table.h"

// What the Jobs tab says about a queue and about one job.

namespace scoreline::views {

struct QueueAnswer {
    Tone tone = Tone::Calm;
    QString headline;
    QString detail;
};

struct QueueReading {
    /// It must have a now.
    queues::QueueStatus status;
    std::optional<qint64> claimed;
    /// Those that end soonest.
    QList<queues::Job> leases;
    std::optional<queues::Flow> flow;
    /// A healthy queue is always a little behind.
    Duration harmlessLateness;
};

Duration harmlessLatenessOf(const KeyFacts& queue);
QueueAnswer answerFor(const QueueReading& reading, ScoreCodec codec);

/// The id, and the library's name for the job if it has one.
TableCell nameCell(const queues::Job& job);
/// "● overdue", "▲ lease ran out"
TableCell stateCell(const queues::Job& job, std::optional<double> now);
TableCell unknownCell();
/// "2 of 5", or a dash before the first claim.
QString attemptText(const queues::Job& job);

/// The inspector's start: the job's id, and why it is where it is.
Details whyDetails(const queues::Job& job);
/// The rest: facts, last error, payload and story.
void addJobDetails(Details& details, const queues::Job& job, ScoreCodec codec, std::optional<double> now);

} // namespace scoreline::views
