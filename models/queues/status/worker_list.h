#pragma once

#include "models/queues/records/job_snapshot.h"

namespace scoreline::queues {

struct QueueWorker {
    QByteArray name;
    QList<QByteArray> queues;
    /// More than one for workers that cannot be told apart.
    qint64 count = 1;
    std::optional<double> heartbeat;
    /// It is running, but takes no jobs.
    bool isQuiet = false;
    /// It has no room for another job.
    bool isBusy = false;
    /// Of its connection, where only that shows it.
    QByteArray address;
};

/// The workers of one queue.
struct WorkerState {
    /// nullopt if they cannot be counted.
    std::optional<qint64> count;
    /// These are not in `count`.
    qint64 quiet = 0;
    bool areAllBusy = false;
    std::optional<double> lastHeartbeat;
    /// The other queues of its workers or, if it has none, of the installation's workers.
    QList<QByteArray> otherQueues;
};

/// The workers of an installation.
struct WorkerList {
    /// An empty name means those of any queue.
    [[nodiscard]] WorkerState stateOf(const QByteArray& queue) const;

    /// False if the workers leave no trace that says which queues they serve.
    bool isKnown = false;
    QList<QueueWorker> workers;
    /// Those that may be gone, or may serve another queue. They are not counted.
    QList<QueueWorker> uncertain;
    /// Further workers may exist that are not listed.
    bool mayLackSome = false;
    /// Workers that cannot be told apart by queue are all waiting for a job.
    bool areAllIdle = false;
    /// Where this queue's workers are instead, or when they were last seen, as a sentence.
    QString elsewhere;
    /// For how long the listed workers have taken nothing, as a sentence, if they may be dead.
    QString silence;
    QStringList observations;
    /// Those that are still listed, though they have done nothing for a long time.
    qint64 longIdleCount = 0;
    /// In a library whose workers list their own jobs: how many there are, and the jobs unless too many.
    std::optional<qint64> runningCount;
    std::optional<QList<JobSnapshot>> running;
};

/// What CLIENT LIST says about workers.
struct ClientList {
    struct Connection {
        /// Without a worker's own name, which follows its queue's.
        QByteArray name;
        QByteArray lastCommand;
        QueueWorker worker;
    };

    /// Those whose last command is this one.
    [[nodiscard]] QList<QueueWorker> workersUsing(const QByteArray& command) const;

    /// In this database, if they have a name or have blocked.
    QList<Connection> connections;
    /// The number of connections with each name, in this database.
    QHash<QByteArray, qint64> names;
    /// A database in which each name was seen, if it is not this one.
    QHash<QByteArray, int> namesElsewhere;
    /// The number of connections by their last command, and of those that are blocked in it.
    QHash<QByteArray, qint64> lastCommands;
    QHash<QByteArray, qint64> blockedCommands;
};

/// From the node of `key`. Read once for all queues that ask at the same time.
Task<ClientList> readClientList(QueueReader& reader, QByteArray key);

/// The members of a set that lists queues or workers, sorted. Fails if there are too many to follow.
Task<QList<QByteArray>> readNames(QueueReader& reader, QByteArray set);

} // namespace scoreline::queues
