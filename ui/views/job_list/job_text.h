#pragma once

#include "models/health/overview/subject.h"
#include "models/queues/jobs/flow_meter.h"
#include "ui/kit/widgets/details_panel.h"
#include "ui/kit/widgets/row_table.h"

// The Jobs tab's text about a queue and about one job.

namespace scoreline::views {

struct QueueSummary {
    Tone tone = Tone::Neutral;
    QString headline;
    QString detail;
};

struct QueueActivity {
    std::optional<qint64> claimed;
    /// The leases that end soonest.
    QList<queues::Job> leases;
    std::optional<queues::Flow> flow;
};

/// The queue's status, as on the overview, with what the view sees moving. Its counts and their `now` must be
/// set.
QueueSummary summarizeQueue(const health::Subject& queue, const QueueActivity& activity);

/// The id, and the library's name for the job if it has one.
TableCell nameCell(const queues::Job& job);
/// "● overdue", "▲ lease expired"
TableCell stateCell(const queues::Job& job, std::optional<double> now);
TableCell unknownCell();
/// "2 of 5", or a dash before the first claim.
QString attemptText(const queues::Job& job);

/// One line of a payload or an error, with `highlight` marked.
TableCell payloadCell(const QByteArray& excerpt, const QString& highlight = {});
TableCell errorCell(const QByteArray& error, const QString& highlight = {});

} // namespace scoreline::views
