#pragma once

#include "models/keys/facts/record_lens.h"
#include "models/queues/libraries/library_lane.h"

namespace scoreline::queues {

/// A job, with where it was seen and what was learnt about it. Times are milliseconds.
struct Sighting {
    /// `failure` is that of the read that would have found the record.
    void setRecord(bool wasFound, const std::optional<Error>& failure);
    /// Cuts a payload that is too long, and says so.
    void setPayload(const QByteArray& payload);
    /// From a field that was asked for with askField().
    void setPayload(const Answers& answers, const QByteArray& name);
    /// Adds to the story, if the time is known.
    void tell(std::optional<double> at, const QString& text, bool isTrouble = false);

    Job job;
    ShelfItem item;
    /// How many jobs of its lane come first.
    std::optional<qint64> ahead;
    Presence record = Presence::Present;
    std::optional<Error> recordFailure;
    /// Its worker no longer holds it.
    bool hasLostLock = false;
    /// What only its library can say about it, as sentences.
    QStringList notes;
};

/// What bears on the jobs that wait, as sentences.
struct Outlook {
    /// "Cannot tell `question`: …", if there is a failure.
    void cannotTell(const QString& question, const std::optional<Error>& failure);

    QStringList obstacles;
    QStringList blindSpots;
    /// What is in order, or only may be in the way.
    QStringList signs;
    /// For leases that are not the scores of the claimed lane.
    std::optional<qint64> expiredLeases = 0;
};

QString cannotTellText(const QString& question, const Error& failure);
/// "3 s ago", "in 1 h"
QString relativeTime(double time, double now);
/// A whole number from text or JSON that anyone may have written.
qint64 wholeNumber(std::optional<double> number);

/// Why the job is where it is. It has no lane if it is in none.
QString explain(const Sighting& sighting, const LibraryLane* lane, const Outlook& outlook, double now);

} // namespace scoreline::queues
