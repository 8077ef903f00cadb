#pragma once

#include "models/keys/facts/record_reader.h"
#include "models/queues/libraries/library_lane.h"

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
    /// The number of jobs ahead of it in its lane.
    std::optional<qint64> ahead;
    Presence record = Presence::Present;
    std::optional<Error> recordFailure;
    /// Its worker no longer holds it.
    bool hasLostLock = false;
    /// Library-specific remarks, as sentences.
    QStringList notes;
};

/// What affects the waiting jobs, as sentences.
struct QueueHealth {
    /// Adds "Cannot tell `question`: …" if there is a failure.
    void cannotTell(const QString& question, const std::optional<Error>& failure);

    QStringList obstacles;
    QStringList unknowns;
    /// Things that are healthy, or only possibly a problem.
    QStringList observations;
    /// For libraries whose lease deadlines are not the scores of the claimed lane.
    std::optional<qint64> expiredLeases = 0;
};

QString cannotTellText(const QString& question, const Error& failure);
/// "3 s ago", "in 1 h"
QString relativeTime(double time, double now);
/// Converts an untrusted number from text or JSON to an integer, clamping it.
qint64 wholeNumber(std::optional<double> number);

/// Explains the job's state. `lane` is nullptr if the job is in none.
QString explain(const JobSnapshot& snapshot, const LibraryLane* lane, const QueueHealth& health, double now);

} // namespace scoreline::queues
