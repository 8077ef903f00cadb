#pragma once

#include "models/jobs/flow_meter.h"
#include "models/keys/key_facts.h"
#include "ui/widgets/details_panel.h"
#include "ui/widgets/row_table.h"

// What the Jobs tab says about a queue and about one job.

namespace scoreline {

struct QueueAnswer {
    Tone tone = Tone::Calm;
    QString headline;
    QString detail;
};

struct QueueReading {
    /// It must have a now.
    QueueStatus status;
    std::optional<qint64> claimed;
    /// Those that end soonest.
    QList<Job> leases;
    std::optional<Flow> flow;
    /// A healthy queue is always a little behind.
    Duration harmlessLateness;
};

Duration harmlessLatenessOf(const KeyFacts& queue);
QueueAnswer answerFor(const QueueReading& reading, ScoreCodec codec);

/// The id, and the library's name for the job if it has one.
TableCell nameCell(const Job& job);
/// "● overdue", "▲ lease ran out"
TableCell stateCell(const Job& job, std::optional<double> now);
TableCell unknownCell();
/// "2 of 5", or a dash before the first claim.
QString attemptText(const Job& job);

/// The inspector's start: the job's id, and why it is where it is.
Details whyDetails(const Job& job);
/// The rest: facts, last error, payload and story.
void addJobDetails(Details& details, const Job& job, ScoreCodec codec, std::optional<double> now);

} // namespace scoreline
