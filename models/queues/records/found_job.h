#pragma once

#include "models/queues/records/backing_key.h"

namespace scoreline::queues {

/// A job as a search found it, or as the user picked it. A change applies only while it is still there.
struct FoundJob {
    /// The payload in the form to decode.
    [[nodiscard]] const QByteArray& content() const { return data.isEmpty() ? payload : data; }

    /// Indexes into the searched queues, and into that queue's lanes.
    qsizetype queue = 0;
    qsizetype lane = 0;
    QByteArray id;
    /// In a list, `place` counts from the end that producers add to. A stream's pending entry has its
    /// consumer as the member, and its number of deliveries as the score.
    BackingKeyItem item;
    /// As the job names it, if it does.
    QByteArray queueName;
    QByteArray name;
    /// As in Job.
    QByteArray payload;
    QByteArray data;
    QByteArray error;
    std::optional<double> time;
};

} // namespace scoreline::queues
