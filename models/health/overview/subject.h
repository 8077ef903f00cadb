#pragma once

#include "models/health/doctor/doctor.h"
#include "models/health/doctor/queue_findings.h"

namespace scoreline::health {

/// The best first.
enum class SubjectStatus { Ok, Unknown, Note, Warning, Critical };

/// The names in JSON.
QString kindName(SubjectKind kind);
QString statusName(SubjectStatus status);
SubjectStatus statusOf(Severity severity);

/// A queue, a family of limiter keys, an index or another sorted set, with its one status.
struct Subject {
    /// The name that its samples are stored under.
    [[nodiscard]] QByteArray seriesName() const;

    QByteArray id;
    SubjectKind kind = SubjectKind::Set;
    QByteArray name;
    /// The name for display, with a queue's prefix if another queue has the same name.
    QString title;
    /// The key that opens it.
    QByteArray key;
    QString library;
    SubjectStatus status = SubjectStatus::Ok;
    /// Its status in a few words: "No worker".
    QString label;
    /// Its status in sentences.
    QString summary;
    /// The most severe first.
    QList<Finding> findings;

    /// Set for a queue. `counts` is nullopt until it has been read, and if that failed.
    std::optional<QueueAddress> queue;
    std::optional<queues::QueueStatus> counts;
    /// For the other kinds.
    KeyGroup keys;
};

struct DatabaseSize {
    bool operator==(const DatabaseSize&) const = default;

    int database = 0;
    qint64 keys = 0;
};

/// Everything that is known about a database. The window, `overview` and `doctor` all show this.
struct DatabaseStatus {
    /// "7 queues, 2 rate limits and 2 indexes"
    [[nodiscard]] QString contentsText() const;
    /// The warnings and critical findings, the worst first, with one for each subject and kind.
    [[nodiscard]] QList<Finding> problems() const;

    /// The worst first.
    QList<Subject> subjects;
    Diagnosis diagnosis;
    /// False if some subjects may be missing.
    bool isComplete = false;
};

DatabaseStatus databaseStatusOf(const KeyDiagnosis& keys, const QList<QueueReading>& queues);
/// A queue's status as the overview shows it, apart from the findings on its single keys.
Subject subjectOf(const QueueReading& queue);

/// A limiter that the overview does not list at the moment. `limiter` must have an address.
Subject subjectOf(const KeyFacts& limiter);

/// "At this rate the queue is empty in about 25 min." Empty unless it is draining.
QString forecastText(const queues::QueueStatus& status);

/// The databases that hold keys. Fails if INFO is denied.
Task<QList<DatabaseSize>> readDatabaseSizes(Session& session);
/// "Database 3 holds 4 keys." Empty if no other database holds any.
QString otherDatabasesText(const QList<DatabaseSize>& sizes, int database);

} // namespace scoreline::health
