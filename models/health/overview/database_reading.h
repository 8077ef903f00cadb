#pragma once

#include "models/health/overview/subject.h"
#include "models/queues/sources/job_source.h"

namespace scoreline::health {

/// The most sorted sets that an overview checks.
inline constexpr qint64 maxOverviewKeys = 2000;

/// Reads everything once, for a caller that does not poll. A glob without wildcards needs no SCAN, and stands
/// for the whole queue that the key belongs to.
Task<DatabaseStatus> readDatabaseStatus(Session& session, QByteArray glob, qint64 maxKeys, LocalData known);

struct FoundQueues {
    /// No two have a job in common.
    QList<std::shared_ptr<queues::JobSource>> sources;
    /// Why some queues may be missing, as sentences.
    QStringList gaps;
};

/// The queues that the overview lists.
Task<FoundQueues> findAllQueues(Session& session);

/// What guessRecordSizes() has found, by key: the mean size of a record, or nullopt.
using GuessedRecordSizes = QHash<QByteArray, std::optional<qint64>>;

/// For the largest indexes whose records are not known, looks for them by their members' names and adds their
/// memory. Keys in `guessed` are not tried again.
Task<Done> guessRecordSizes(Session& session, QList<KeyGroup*> groups, GuessedRecordSizes& guessed);

/// Gives a queue's trend the stored samples of the last minutes.
Task<Done> seedTrends(history::SampleStore& store, QList<std::shared_ptr<queues::JobSource>> sources,
                      Instant now);

} // namespace scoreline::health
