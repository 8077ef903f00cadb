#pragma once

#include "models/keys/facts/record_reader.h"
#include "models/queues/records/job_fields.h"
#include "models/queues/records/library_lane.h"

namespace scoreline::queues {

/// A job, where it was found, and what was read about it. Times are in milliseconds.
struct JobSnapshot {
    /// `failure` is the error from reading the record, if any.
    void setRecord(bool wasFound, const std::optional<Error>& failure);
    /// Truncates a payload that is too long, and adds a note about it.
    void setPayload(const QByteArray& payload);
    /// From a field that was requested with requestField().
    void setPayload(const BatchReplies& results, const QByteArray& name);
    /// Adds an event to the job's history, if the time is known.
    void addEvent(std::optional<double> at, const QString& text, bool isError = false);

    Job job;
    BackingKeyItem item;
    JobFields fields;
    /// Its own queue, if it is in a lane that queues share.
    QByteArray queue;
    /// Since when a worker could have taken it, if it is ready and that is known.
    std::optional<double> readySince;
    /// The number of jobs ahead of it in its lane.
    std::optional<qint64> ahead;
    Presence record = Presence::Present;
    std::optional<Error> recordFailure;
    /// Its worker no longer holds it.
    bool hasLostLock = false;
    /// Library-specific remarks, as sentences.
    QStringList notes;
};

QString cannotTellText(const QString& question, const Error& failure);
/// "3 s ago", "in 1 h"
QString relativeTime(double time, double now);
/// Converts an untrusted number from text or JSON to an integer, clamping it.
qint64 wholeNumber(std::optional<double> number);

/// Explains the job's state. `lane` is nullptr if the job is in none.
QString explain(const JobSnapshot& snapshot, const LibraryLane* lane, double now);
/// The first line of the job's last error, shortened for display.
QString errorLine(const QByteArray& error);

} // namespace scoreline::queues
