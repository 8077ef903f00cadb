#pragma once

#include "models/keys/patterns/pattern.h"
#include "models/queues/common/job.h"
#include "models/queues/descriptions/key_template.h"

#include <QRegularExpression>

// The "queues" in the files of resources/patterns. docs/development.md describes their fields.

namespace scoreline::queues {

/// How a key holds jobs.
enum class KeyKind { SortedSet, ListTakenFromLeft, ListTakenFromRight, Set, HashValues, Stream };

/// Where a job's fields are stored.
struct RecordDescription {
    enum class Kind { None, Member, Hash, HashField, String };

    Kind kind = Kind::None;
    KeyTemplate key;
    /// For a HashField.
    KeyTemplate field;
    /// The fields of a Hash whose length is checked before they are read.
    QList<QByteArray> largeFields;
    /// The path to the job within a Member or a HashField.
    QByteArray root;
    /// For a HashField whose payload is in a field of its own.
    KeyTemplate payloadField;
};

struct StateDescription {
    struct Key {
        KeyTemplate name;
        KeyKind kind = KeyKind::SortedSet;
    };

    /// The library's own name for it.
    QString title;
    JobState state = JobState::Scheduled;
    /// A worker can take its jobs at once.
    bool isReady = false;
    /// In the order in which workers take from them. A name with `<id>` is one key for each worker.
    QList<Key> keys;
    /// Set if its one key is a sorted set of times.
    std::optional<Meaning> meaning;
    Unit unit = Unit::Milliseconds;
    RecordDescription record;
    /// Its members are not always job ids, so finding a job needs a search.
    bool isSearched = false;
    bool holdsOnlyRetries = false;
    /// The library limits its size by default.
    bool isTrimmed = false;
    QList<JobAction> actions;
};

/// A test of one key.
struct KeyCondition {
    KeyTemplate key;
    /// As TYPE names it. "none" means that the key must not exist.
    QByteArray type;
    /// A hash must have this field.
    QByteArray field;
    /// A set must have the queue's name as a member.
    bool listsQueue = false;
    /// The first member of a list or a sorted set must match.
    std::optional<QRegularExpression> member;
    /// The first member's record must have this field.
    QByteArray recordField;
    /// It holds only under a prefix that ends with the library's usual one.
    bool needsUsualPrefix = false;
};

/// A set that lists queues.
struct RegistryDescription {
    KeyTemplate key;
    /// A queue's name follows the last occurrence of this text in a member.
    QByteArray nameAfter;
    /// Its name is so particular that the queues in it need no further evidence.
    bool isProof = false;
};

struct LibraryDescription {
    /// Empty if the library has no remedy of its own for this cause.
    [[nodiscard]] QString remedyFor(const QString& cause, const QueueAddress& queue) const;
    /// True if all queues under one prefix keep some of their jobs in the same keys.
    [[nodiscard]] bool hasSharedKeys() const;

    /// As in patterns: "bullmq".
    QString library;
    QString title;
    QByteArray usualPrefix;
    /// The key that stands for a queue, and the one for a whole installation. Neither need exist.
    KeyTemplate key;
    KeyTemplate installationKey;

    /// The names that make a scan suspect a queue.
    QList<KeyTemplate> foundBy;
    /// Every key whose name starts like this belongs to the queue.
    KeyTemplate keyNamespace;
    /// Further keys that open the queue.
    QList<KeyTemplate> otherKeys;
    /// All conditions of any one entry must hold.
    QList<QList<KeyCondition>> recognisedBy;
    RegistryDescription registry;
    /// Names that the library uses for itself, and not for jobs.
    std::optional<QRegularExpression> internalQueues;

    /// Empty if the queue is known only from its patterns.
    QList<StateDescription> states;
    /// The paths at which each of a job's fields may be, by Scoreline's name for it.
    QHash<QByteArray, QList<QByteArray>> fields;
    /// Counts the jobs added, and numbers those that have no id of their own.
    KeyTemplate idCounter;

    /// Holds while the queue is paused.
    std::optional<KeyCondition> paused;
    /// One worker may serve several queues.
    bool sharesWorkers = false;
    /// What the library calls a worker: "Sidekiq process". Empty for "worker".
    QString workerName;
    /// The key that the library's code reads to list workers.
    KeyTemplate workersKey;
    /// For workers that leave no key: the command that they wait with.
    QByteArray workerCommand;
    /// How long a healthy, idle worker may take to notice a job.
    Duration pollInterval{};
    /// How late a delayed job may be before it counts as overdue.
    Duration toleratedLateness = 30s;
    /// If workers do not move delayed jobs themselves: the key or the channel of the process that does.
    KeyTemplate schedulerKey;
    KeyTemplate schedulerChannel;
    QString schedulerName;
    /// Counters of all attempts, and of those that failed.
    KeyTemplate processedCounter;
    KeyTemplate failedCounter;

    bool canAddJobs = false;
    bool canPause = false;
    /// A pause stops all queues of the installation.
    bool pausesAllQueues = false;
    /// By the cause of a problem.
    QHash<QString, QString> remedies;
    /// Parts of well-known error messages, each with its remedy.
    QList<std::pair<QByteArray, QString>> knownErrors;
};

/// In the order in which they are tried.
const QList<LibraryDescription>& libraryDescriptions();
/// A library that is known only from its patterns gets an empty description.
const LibraryDescription& descriptionOf(const QString& library);
/// "BullMQ", or the name itself if the library has no title.
QString libraryTitleOf(const QString& library);

} // namespace scoreline::queues
